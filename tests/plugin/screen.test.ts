// What the plugin draws.
import { describe, expect, test } from "claude-code/testing";
import { pausing, SCREEN, SECOND, worldOf } from "./world.ts";

const THEIRS = "the client's";

async function textsOf(drawing) {
  const ui = await drawing;
  const texts = await ui.findAll({ type: "Text" });
  await ui.unmount();
  return texts.map(({ text }) => text);
}

async function atATerminal($, on, replies = {}) {
  const world = worldOf($, on, { start: { screen: SCREEN }, ...replies });
  world.lines = { task: "Verdict", notice: "Notice" };
  await world.start();
  return world;
}

describe("above the prompt", () => {
  test("Python's lines are added to what is already there", async ($, on) => {
    const world = await atATerminal($, on);
    expect(await textsOf(world.draw("AbovePrompt"))).toEqual(["Verdict", "Notice", THEIRS]);
  });

  test("a line that a hook has left is drawn by the next request, with no process", async ($, on) => {
    const world = await atATerminal($, on);
    const drawing = await world.draw("AbovePrompt");
    world.lines = { task: "Done" };
    await world.request();
    await world.clock.advance(SECOND);
    expect(await textsOf(drawing)).toEqual(["Done", THEIRS]);
    expect(world.payloads).toHaveLength(1);
  });

  test("the lines go when Python's file does", async ($, on) => {
    const world = await atATerminal($, on);
    world.lines = undefined;
    await world.prompt();
    expect(await textsOf(world.draw("AbovePrompt"))).toEqual([THEIRS]);
  });

  test("a pause has a row while it lasts, in place of the client's", async ($, on) => {
    const request = ({ ticket }) => (ticket ? {} : pausing(5));
    const world = await atATerminal($, on, { start: { screen: SCREEN, checks: true }, request });
    const requesting = world.request();
    await world.clock.advance(2 * SECOND);
    expect(await textsOf(world.draw("AbovePrompt"))).toEqual(["Verdict", "Notice", "Paused", THEIRS]);
    expect(world.status).toBeUndefined();
    await world.clock.advance(5 * SECOND);
    await requesting;
    expect(await textsOf(world.draw("AbovePrompt"))).toEqual(["Verdict", "Notice", THEIRS]);
  });

  test("a survey is left alone", async ($, on) => {
    const world = await atATerminal($, on);
    expect(await textsOf(world.draw("AbovePrompt", { hasSurvey: true }))).toEqual([THEIRS]);
  });

  test("Python is told the terminal's width", async ($, on) => {
    const world = await atATerminal($, on);
    await textsOf(world.draw("AbovePrompt"));
    await world.limits();
    expect(world.calls("limits")).toMatchObject([{ columns: 60 }]);
  });
});

describe("a command's output", () => {
  const text = "task-limits: \n```text\n5h 20%\n``` **a**\n```";

  test("is drawn as it is for /limits, without the plugin's name", async ($, on) => {
    const world = worldOf($, on);
    expect(await textsOf(world.draw("CommandOutput", { command: "limits", text }))).toEqual(["5h 20%\n``` **a**"]);
  });

  test("is left alone for any other command", async ($, on) => {
    const world = worldOf($, on);
    expect(await textsOf(world.draw("CommandOutput", { command: "cost", text }))).toEqual([THEIRS]);
  });
});
