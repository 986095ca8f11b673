"""Queues, in order of arrival. A queue's first node is `queue.behind`, and its last `queue.ahead`."""

from fleetrel.kernel.rules import rule
from fleetrel.model.state.fleet import Fleet
from fleetrel.model.state.parts import QueueNode


@rule
def join(fleet: Fleet, queue: QueueNode, node: QueueNode) -> None:
    fleet.serial += 1
    node.serial = fleet.serial
    _stand_behind(queue.ahead, node)


@rule
def move(queue: QueueNode, node: QueueNode) -> None:
    """Change to another queue, at the place that the node's age earns."""
    leave(node)
    ahead = queue.ahead
    while ahead.serial > node.serial:
        ahead = ahead.ahead
    _stand_behind(ahead, node)


@rule
def leave(node: QueueNode) -> None:
    """Harmless for a node that is in no queue."""
    node.ahead.behind = node.behind
    node.behind.ahead = node.ahead
    node.ahead = node
    node.behind = node


@rule
def replace(node: QueueNode, other: QueueNode) -> None:
    """Another takes a node's place, in whatever queue it is."""
    other.serial = node.serial
    _stand_behind(node, other)
    leave(node)


@rule
def first(queue: QueueNode) -> int:
    """The owner of the first node, or -1."""
    return queue.behind.owner


@rule
def _stand_behind(ahead: QueueNode, node: QueueNode) -> None:
    node.ahead = ahead
    node.behind = ahead.behind
    ahead.behind.ahead = node
    ahead.behind = node
