"""How `dragoman translate` closes: for people, or as one JSON object."""

from collections import Counter
from dataclasses import fields

from cli.output import count, print_findings, print_items, print_json, stderr, stdout
from dragoman.model.reports import ItemStatus, SessionReport, Status
from dragoman.model.usage import Usage


def describe_usage(usage: Usage) -> str:
    parts = [count(usage.requests, "request")]
    if usage.input_tokens or usage.output_tokens:
        parts.append(f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out")
    if usage.cost:
        parts.append(f"${usage.cost:,.4f}")
    if usage.unpriced_requests:
        parts.append("part of the price unknown" if usage.cost else "price unknown")
    return " · ".join(parts)


def print_report(report: SessionReport, estimate: Usage | None, *, as_json: bool) -> None:
    print_findings(report.warnings)
    if as_json:
        result = {field.name: getattr(report, field.name) for field in fields(report)}
        print_json(result if estimate is None else {**result, "estimate": estimate})
    else:
        print_items(report.items)
        stdout.print(_closing_line(report, estimate))
    if report.error:
        stderr.print_labelled("error", "bold red", f": {report.error.message}")
    if report.session and (report.error or report.status is Status.CANCELLED):
        stderr.print("Finished work is kept. Run the command again to go on from here.")


def _closing_line(report: SessionReport, estimate: Usage | None) -> str:
    counts = Counter(item.status for item in report.items)
    tally = ", ".join(f"{counts[status]:,} {status}" for status in ItemStatus if counts[status])
    if report.reused:
        tally += f"; {count(report.reused, 'string')} reused from the memory"
    if estimate is not None:
        return f"Dry run: {tally or 'no files'}. Estimate: {describe_usage(estimate)}."
    if counts.keys() <= {ItemStatus.CURRENT} and report.status is Status.SUCCEEDED:
        return f"Nothing to do: {count(len(report.items), 'file')} up to date."
    lead = {Status.SUCCEEDED: "Done", Status.FAILED: "Failed"}.get(report.status, "Stopped")
    return f"{lead}: {tally}. {describe_usage(report.usage)}."
