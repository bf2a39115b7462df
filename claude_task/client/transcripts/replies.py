"""Turns a transcript's rows into the responses that were paid for."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from claude_task.client.environment import HEADLESS_ENTRYPOINTS
from claude_task.client.transcripts.projects import Transcript, agent_type
from claude_task.client.transcripts.rows import (
    Compaction,
    ModelCall,
    Quota,
    Row,
    Usage,
    decode_row,
    final_message,
    names_a_model,
    runs_claude_task,
    tool_calls,
)
from claude_task.model.cost.responses import Response
from claude_task.model.limits.cut_offs import Rejection
from claude_task.model.limits.limit import DAY, WEEK
lazy from claude_task.client.transcripts.scan import Scan

AGENT_TOOLS = ("Agent", "Task")
LONGEST_LOCKOUT = WEEK.seconds + DAY  # a reset further off than this is damage


def rows_by_reply(lines: Iterable[bytes]) -> Iterator[list[Row]]:
    """A reply has a row for each content block. Taking them together halves the work."""
    rows: list[Row] = []
    current_reply = None
    for line in lines:
        row = decode_row(line)
        if row is None:
            continue
        reply = None
        if row.request_id and row.message:
            reply = (row.request_id, row.message.id, row.agent_id)
        if rows and (reply is None or reply != current_reply):
            yield rows
            rows = []
        rows.append(row)
        current_reply = reply
    if rows:
        yield rows


class ResponseCollector:
    """Collects each response once, and adds what else it learns to the scan that it carries on."""

    def __init__(self, transcript: Transcript, scan: Scan) -> None:
        self._transcript = transcript
        self._agent_type = agent_type(transcript)
        self._scan = scan
        self.responses = {_key(response): response for response in scan.responses}

    def take(self, rows: list[Row]) -> None:
        row = rows[0]
        if row.quota_limits and bytes(row.error) == b'"rate_limit"':
            self._take_rejection(row, row.quota_limits)
        elif row.type == "continued-in":
            self._scan.continued_in = row.continued_in_session_id or ""
        elif row.type == "assistant":
            self._scan.continued_in = ""  # it has been resumed here after all
            self._take_reply(rows)
        elif row.type == "progress" and row.data and isinstance(row.data.message, Row):
            # Some clients nest a subagent's rows in its parent's.
            nested = row.data.message
            self.take(
                [replace(nested, session_id=row.session_id, is_sidechain=True, agent_id=row.data.agent_id)]
            )
        elif row.type == "api-request-route":  # it holds for the responses after it
            self._scan.credential = row.credential or ""
        elif row.subtype == "compact_boundary" and not row.is_sidechain:
            self._take_boundary(row.compact_metadata)
        elif row.attachment and row.attachment.sent:
            self._scan.compacting_model = row.attachment.sent.model or ""
        elif row.attachment and row.attachment.came:
            self._take_compaction(row, row.attachment.came)

    def _take_reply(self, rows: list[Row]) -> None:
        row = rows[0]
        message = final_message(rows)
        if message is None or message.usage is None or message.model == "<synthetic>":
            return
        model = row.requested_model or message.model or ""  # the client bills what it asked for
        message_id = message.id or row.request_id or row.uuid or ""
        response = self._response(row, message_id, model, message.usage)
        if response:
            calls = tool_calls(rows)
            launches = []
            own_calls = 0
            for call in calls:
                if call.name in AGENT_TOOLS:
                    launches.append((call.id or "", names_a_model(call)))
                elif runs_claude_task(call):
                    own_calls += 1
            response = replace(
                response,
                calls_tool=bool(calls) or message.stop_reason == "tool_use",
                launches=tuple(launches),
                runs_us=own_calls > 0,
                runs_others=own_calls < len(calls),
            )
            self._add(response)
        if message.usage.iterations:
            self._take_advice(row, message_id, model, message.usage.iterations)

    def _take_rejection(self, row: Row, quota: Quota) -> None:
        if row.timestamp is None or not 2000 < row.timestamp.year < 3000:
            return
        at = row.timestamp.timestamp()
        if not quota.rate_limit_type or not quota.resets_at or not 0 < quota.resets_at - at < LONGEST_LOCKOUT:
            return
        session = self._transcript.session or row.session_id or ""
        rejection = Rejection(at, session, window=quota.rate_limit_type, resets_at=quota.resets_at)
        if rejection not in self._scan.rejections:  # an unfinished last line is read twice
            self._scan.rejections.append(rejection)

    def _take_advice(self, row: Row, message_id: str, model: str, iterations: list[Usage]) -> None:
        """Advice is billed on top of the reply, at its own model."""
        for index, usage in enumerate(iterations):
            if usage.type != "advisor_message":
                continue
            advice = self._response(row, f"{message_id}/{index}", usage.model or model, usage)
            if advice:
                self._add(replace(advice, kind="advisor"))

    def _take_boundary(self, compaction: Compaction | None) -> None:
        self._scan.just_compacted = True
        if compaction is None or compaction.trigger != "auto" or not compaction.pre_tokens:
            return
        for response in reversed(self.responses.values()):
            if response.is_main_turn:
                self._scan.compacted_at[response.model] = compaction.pre_tokens
                return

    def _take_compaction(self, row: Row, call: ModelCall) -> None:
        if call.usage is None:
            return
        row = replace(row, request_id=call.request_id, is_sidechain=False)
        response = self._response(row, row.uuid or "", self._scan.compacting_model, call.usage)
        if response:
            self._add(replace(response, kind="compaction"))

    def _response(self, row: Row, message_id: str, model: str, usage: Usage) -> Response | None:
        """None for a row with no usage, such as a fork's emptied copy, or with no believable time."""
        uncached = usage.input_tokens or 0
        written = usage.cache_creation_input_tokens or 0
        read = usage.cache_read_input_tokens or 0
        output = usage.output_tokens or 0
        context = uncached + written + read
        if not context and not output:
            return None
        if row.timestamp is None or not 2000 < row.timestamp.year < 3000:
            return None

        written_for_an_hour = 0
        if usage.cache_creation:
            written_for_an_hour = min(written, usage.cache_creation.ephemeral_1h_input_tokens or 0)
        searches = 0
        if usage.server_tool_use:
            searches = usage.server_tool_use.web_search_requests or 0
        agent = self._transcript.agent
        if not agent and row.is_sidechain:
            agent = row.agent_id or "inline"
        if not self._scan.folder:
            self._scan.folder = row.cwd or ""
        return Response(
            id=message_id,
            request=row.request_id or "",
            at=row.timestamp.timestamp(),
            session=self._transcript.session or row.session_id or "",
            model=model,
            input=uncached,
            write_5m=written - written_for_an_hour,
            write_1h=written_for_an_hour,
            cache_read=read,
            output=output,
            context=context,
            agent=agent,
            agent_type=self._agent_type,
            workflow=self._transcript.workflow,
            fast=usage.speed == "fast",
            us_only=usage.inference_geo == "us",
            searches=searches,
            headless=row.entrypoint in HEADLESS_ENTRYPOINTS,
            credential=self._scan.credential,
            cache="" if agent else row.prompt_cache_requested or "",
        )

    def _add(self, response: Response) -> None:
        key = _key(response)
        if key in self.responses:
            response = _merged(self.responses[key], response)
        elif self._scan.just_compacted and response.is_main_turn:
            response = replace(response, after_compaction=True)
            self._scan.just_compacted = False
        self.responses[key] = response


def _key(response: Response) -> tuple[str, str | int]:
    # Without a request id, the prompt's size tells apart calls that share a message id.
    return response.id, response.request or response.context


def _merged(first: Response, later: Response) -> Response:
    """One response, whose rows came apart or in two reads."""
    fullest = first
    if later.output >= first.output:
        fullest = later
    launches = first.launches
    if later.launches:
        by_call = dict(first.launches + later.launches)
        launches = tuple(by_call.items())
    return replace(
        fullest,
        at=first.at,
        after_compaction=first.after_compaction,
        calls_tool=first.calls_tool or later.calls_tool,
        launches=launches,
        runs_us=first.runs_us or later.runs_us,
        runs_others=first.runs_others or later.runs_others,
    )
