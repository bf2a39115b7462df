// No status line runs under `claude -p` or in the IDE and desktop apps, so limits come this way instead.
const CAPTURE = ["claude-task-statusline"];

export function register(on) {
  on("session.measure", async ($, event, next) => {
    try {
      const session_id = await $.session.id();
      await $.process.run(CAPTURE, { stdin: JSON.stringify({ ...event, session_id }) });
    } catch {
      // A missing claude-task must not disturb the session.
    }
    return next(event);
  });
}
