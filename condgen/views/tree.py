"""A beam search and its greedy rival → the data of the tree viewer."""

from condgen.search.trace import Trace
from condgen.search.tree import Fate, Node, Search
from condgen.views.encoding import Data, labeller, pack, source_data

FEWEST_SHOWN = 3


def tree_data(trace: Trace, greedy: Trace, vocabulary_size: int | None = None) -> Data:
    search = trace.search
    assert search is not None and greedy.search is not None
    label = labeller(node.piece for node in search.steps[0])
    ids: dict[Node | None, int] = {}
    nodes, attention = [], {}
    for candidates in search.steps:
        for rank, node in _worth_showing(candidates, search):
            ids[node] = len(ids)
            parent = ids.get(node.parent, -1)
            if node.reading and parent not in attention:
                attention[parent] = pack(node.reading.weights)
            nodes.append(
                {
                    "parent": parent,
                    "length": node.length,
                    "label": label(node.piece),
                    "logP": node.log_prob,
                    "total": node.total,
                    "score": node.score(search.length_alpha),
                    # Further down, candidates that were not recorded may lie in between.
                    "rank": rank if rank <= 2 * search.width else None,
                    "fate": node.fate,
                }
            )
    greedy_path = greedy.search.hypotheses[0].path()
    return {
        "nodes": nodes,
        "attention": attention,  # by parent, since siblings come from one reading
        "source": source_data(trace.source),
        "width": search.width,
        "alpha": search.length_alpha,
        "vocabularySize": vocabulary_size,
        "stop": search.stop,
        "text": trace.text,
        "finished": trace.finished,
        "ranking": [ids[node] for node in search.hypotheses],
        "greedy": {
            "text": greedy.text,
            "score": greedy_path[-1].score(search.length_alpha),
            "path": [{"label": label(node.piece), "total": node.total} for node in greedy_path],
        },
    }


def _worth_showing(candidates: list[Node], search: Search) -> list[tuple[int, Node]]:
    """All that went on or ended, a few near misses, and each hypothesis's best attempt."""
    near = max(FEWEST_SHOWN, search.width + min(search.width, 4))
    shown, parents = [], set()
    for rank, node in enumerate(candidates, start=1):
        if rank <= near or node.fate is not Fate.PRUNED or node.parent not in parents:
            shown.append((rank, node))
        parents.add(node.parent)
    return shown
