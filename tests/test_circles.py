"""Files point one way, so that any of them can be read without the whole package."""

import grimp

MOST_IN_A_CIRCLE = 4


def test_no_import_circle_holds_more_than_four_files():
    graph = grimp.build_graph("cardlab", cache_dir=None)  # type-only and in-function imports too
    needs = {module: graph.find_upstream_modules(module) for module in graph.modules}
    circles = {
        tuple(sorted({module, *(other for other in needed if module in needs[other])}))
        for module, needed in needs.items()
    }
    assert [circle for circle in circles if len(circle) > MOST_IN_A_CIRCLE] == []
