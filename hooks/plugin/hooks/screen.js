// Draws Python's lines itself, since the client would put the plugin's own name before each.
export const terminal = { columns: undefined };

const pauses = new Map(); // the line of each queue that is paused
let path; // of the file in which Python keeps the lines; there is none without a terminal
let lines = [];

export async function refresh($, newPath = path) {
  path = newPath;
  if (!path) return;
  const fresh = await $.fs.read(path).then((text) => Object.values(JSON.parse(text).lines)).catch(() => []);
  if (String(fresh) === String(lines)) return;
  lines = fresh;
  $.ui.invalidate("ui.render");
}

export function showPause($, queue, text) {
  if (pauses.get(queue) === text) return;
  if (text) pauses.set(queue, text);
  else pauses.delete(queue);
  if (path) $.ui.invalidate("ui.render");
  else $.ui.status([...pauses.values()].at(-1));
}

export async function drawLines($, event, next) {
  terminal.columns = event.viewport?.columns;
  if (event.props.hasSurvey || lines.length + pauses.size === 0) return next(event);
  const { Box, Text } = $.ui.resolve(event);
  const rows = [
    ...lines.map((line) => Text({ dimColor: true, children: line })),
    ...[...new Set(pauses.values())].map((line) => Text({ color: "warning", children: line })),
  ];
  return Box({ flexDirection: "column", children: [await next(event), Box({ flexDirection: "column", paddingLeft: 2, children: rows })] });
}

export function drawLimits($, event, next) {
  const text = event.props.text.match(/```text\n(.*)\n```/s)?.[1];
  if (event.props.command !== "limits" || !text) return next(event);
  const { Box, Text } = $.ui.resolve(event);
  return Box({ paddingLeft: 2, children: Text({ children: text }) });
}
