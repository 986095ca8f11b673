"""Waiting lines, in order of arrival. A line's first ticket is `line.behind`, and its last `line.ahead`."""

from fleetrel.model.rule import rule
from fleetrel.model.state import Fleet, Ticket


@rule
def join(fleet: Fleet, line: Ticket, ticket: Ticket) -> None:
    fleet.serial += 1
    ticket.serial = fleet.serial
    _stand_behind(line.ahead, ticket)


@rule
def move(line: Ticket, ticket: Ticket) -> None:
    """Change to another line, at the place that the ticket's age earns."""
    leave(ticket)
    ahead = line.ahead
    while ahead.serial > ticket.serial:
        ahead = ahead.ahead
    _stand_behind(ahead, ticket)


@rule
def leave(ticket: Ticket) -> None:
    """Harmless for a ticket that is in no line."""
    ticket.ahead.behind = ticket.behind
    ticket.behind.ahead = ticket.ahead
    ticket.ahead = ticket
    ticket.behind = ticket


@rule
def first(line: Ticket) -> int:
    """The owner of the first ticket, or -1."""
    return line.behind.owner


@rule
def _stand_behind(ahead: Ticket, ticket: Ticket) -> None:
    ticket.ahead = ahead
    ticket.behind = ahead.behind
    ahead.behind.ahead = ticket
    ahead.behind = ticket
