import math
import random

import pytest

from entails.index.protocol import Link
from entails.storage.union import Union
from entails_api.errors import NotFound, StoreError
from entails_api.results import Premise
from storage.rows import get_hit_texts, make_row, make_vector, match_lemmas, open_store, write_document


def test_match_is_a_conjunction_of_disjunctions_in_the_order_of_loading(store):
    write_document(store, "a", ["cat eat mouse; cat sleep", "dog eat bone"])
    write_document(store, "b", ["cow eat grass", "and or not near"])
    with store.open_views(None) as [view]:
        assert match_lemmas(view, "cow cat", "eat") == ["cat eat mouse", "cow eat grass"]
        assert match_lemmas(view, "eat", limit=2) == ["cat eat mouse", "dog eat bone"]
        assert match_lemmas(view, "mouse", "sleep") == []
        assert match_lemmas(view, "and", "not") == ["and or not near"]
        assert match_lemmas(view, "cat", "") == match_lemmas(view) == []


def test_a_view_sees_only_its_sources(store):
    for name in "abc":
        write_document(store, name, [f"{name} eat", f"x isa {name}"])
    with store.open_views(["a", "c"], []) as [view, nothing]:
        assert match_lemmas(view, "eat") == ["a eat", "c eat"]
        assert view.get_parent_links(["x"], 5) == [Link("x", "a"), Link("x", "c")]
        assert view.get_child_links(["b", "c"], 5) == [Link("x", "c")]
        assert get_hit_texts(view, view.search_keywords([["eat"]], 5)[0]) == ["a eat", "c eat"]
        assert "b eat" not in get_hit_texts(view, view.search_vectors(make_vector("b eat"), 9)[0])
        assert [stored.fact.tree.lemma for stored in view.scan_facts()] == [
            "a eat",
            "x isa a",
            "c eat",
            "x isa c",
        ]
        assert not view.is_single_document()
        assert match_lemmas(nothing, "eat") == nothing.search_vectors(make_vector("eat"), 3)[0] == []
    with pytest.raises(NotFound, match="'d'"), store.open_views(["d"]):
        pass


def test_sentences_have_a_location_and_a_document(store):
    write_document(store, "a", ["one", "two"])
    write_document(store, "a", ["three", "four"])
    with store.open_views(None) as [view]:
        one, two, three, four = view.scan_facts()
        assert one.document == two.document != three.document == four.document
        assert view.get_preceding_sentence(four.sentence, 1) == three.sentence
        assert view.get_preceding_sentence(four.sentence, 2) is None
        assert view.get_facts([two.sentence]) == [[two]]
        assert view.get_premises([three.sentence]) == [
            Premise("three", "a", 3, "line", "Title", "", ("A", "B"))
        ]


def test_keyword_scores_are_bm25(store):
    sentences = ["cat eat mouse", "cat", "dog eat c++ café", "bird sing song loud now"]
    write_document(store, "a", sentences)

    def compute_bm25(words, sentence):
        own, average = sentence.split(), 13 / 4
        counts = [sum(word in other.split() for other in sentences) for word in words if word in own]
        weight = 2.2 / (1 + 1.2 * (0.25 + 0.75 * len(own) / average))
        return weight * sum(math.log(1 + (4 - count + 0.5) / (count + 0.5)) for count in counts)

    with store.open_views(None) as [view]:
        for words in (["cat", "eat", "absent"], ["c++"], ["café", "sing"]):
            [hits] = view.search_keywords([words], 3)
            expected = sorted(
                ((compute_bm25(words, s), s) for s in sentences if compute_bm25(words, s)), reverse=True
            )[:3]
            assert get_hit_texts(view, hits) == [sentence for _, sentence in expected]
            assert [hit.score for hit in hits] == pytest.approx([score for score, _ in expected])
        assert view.search_keywords([["c"], [], ['"*']], 3) == [[], [], []]


def test_a_draft_is_unseen_until_it_replaces_its_source_whole(store):
    write_document(store, "a", ["old eat", "x isa old"])
    draft = write_document(store, "a", ["new eat", "x isa new"], draft=True, finish=False)
    write_document(store, "b", ["other"])

    def read_visible():
        with store.open_views(None) as [view]:
            nearest = [
                text
                for text in get_hit_texts(view, view.search_vectors(make_vector("eat"), 9)[0])
                if "eat" in text
            ]
            assert (
                match_lemmas(view, "eat")
                == get_hit_texts(view, view.search_keywords([["eat"]], 9)[0])
                == nearest
            )
            return nearest, view.get_parent_links(["x"], 9)

    assert read_visible() == (["old eat"], [Link("x", "old")])
    with store.lock_writer(), store.open_transaction() as transaction:
        transaction.complete_source(draft.id, "lines", "")
    assert read_visible() == (["new eat"], [Link("x", "new")])


def test_a_view_is_a_snapshot(tmp_path):
    store = open_store(tmp_path / "kb")
    write_document(store, "a", ["old eat"])
    with store.open_views(None) as [view]:
        write_document(store, "a", ["new eat"], draft=True)
        with store.open_views(None) as [later]:
            assert get_hit_texts(later, later.search_vectors(make_vector("eat"), 9)[0]) == ["new eat"]
        assert (
            match_lemmas(view, "eat")
            == get_hit_texts(view, view.search_keywords([["eat"]], 9)[0])
            == ["old eat"]
        )
        assert "new eat" not in get_hit_texts(view, view.search_vectors(make_vector("eat"), 9)[0])


def test_removal_leaves_no_row_behind(store, monkeypatch):
    monkeypatch.setattr("entails.storage.store.PURGE_STEP", 7)
    write_document(store, "a", [f"x{n} isa y; other" for n in range(20)])
    with store.lock_writer():
        assert store.remove("a").sentences == 20
        with pytest.raises(NotFound):
            store.remove("a")
    with store.database.open_snapshot() as connection:
        for table in ("sources", "sections", "sentences", "links", "logic", "words"):
            assert connection.execute(f"SELECT count(*) FROM {table}").get == 0


def test_facts_of_another_reader_are_never_searched(tmp_path):
    write_document(open_store(tmp_path / "kb", "older"), "a", ["cat"])
    store = open_store(tmp_path / "kb")
    assert store.stats().sentences == 1
    with pytest.raises(StoreError, match="reindex"), store.open_views(None):
        pass


def test_a_union_answers_as_one_store_would():
    draw = random.Random(1)
    words = [f"w{n}" for n in range(12)]
    sentences = [" ".join(draw.sample(words, draw.randint(1, 5))) for _ in range(120)]
    sentences += [" isa ".join(draw.sample(words, 2)) for _ in range(40)]
    whole, *parts = (open_store(None) for _ in range(3))
    for store, kept in ((whole, {0, 1}), (parts[0], {0}), (parts[1], {1})):
        with store.open_transaction() as transaction:
            entry = transaction.create_source("a")
            for offset, text in enumerate(sentences):
                if offset // 10 % 2 in kept:
                    transaction.append_rows(entry.id, [make_row(offset, offset % 10, text)])
    with (
        whole.open_views(None) as [one],
        parts[0].open_views(None) as [left],
        parts[1].open_views(None) as [right],
    ):
        union = Union([left, right])
        assert list(union.scan_facts()) == list(one.scan_facts())
        for _ in range(30):
            first, second = draw.sample(words, 2), draw.sample(words, 3)
            sentence = draw.choice(list(one.scan_facts())).sentence
            for method, arguments in (
                ("match_facts", ([[first, second]], 7)),
                ("get_parent_links", (second, 2)),
                ("get_child_links", (second, 2)),
                ("search_keywords", ([first, second], 7)),
                ("search_vectors", (make_vector(" ".join(second)), 7)),
                ("get_premises", ([sentence],)),
                ("get_facts", ([sentence],)),
                ("get_preceding_sentence", (sentence, 3)),
            ):
                assert getattr(union, method)(*arguments) == getattr(one, method)(*arguments), method


@pytest.mark.parametrize("seed", range(4))
def test_cached_posting_lists_follow_every_write(tmp_path, seed):
    rng, store = random.Random(seed), open_store(tmp_path / "kb")
    held = {}

    def get_expected(word, names):
        return sorted(text for name in names for text in held[name] if word in text.split())

    for step in range(25):
        name, action = rng.choice("abc"), rng.choice(["append", "append", "replace", "remove"])
        new = [f"{rng.choice('xyz')} n{step}n{n}" for n in range(3)]
        with store.open_views(None) as [before]:
            old = get_expected("x", held)
            if action != "remove":
                write_document(store, name, new, draft=action == "replace")
                held[name] = held.get(name, []) * (action == "append") + new
            elif held.pop(name, None):
                with store.lock_writer():
                    store.remove(name)
            word, names = rng.choice("xyz"), rng.sample(sorted(held), min(2, len(held)))
            with store.open_views(None, names) as [whole, part]:
                assert sorted(match_lemmas(whole, word)) == get_expected(word, held)
                assert sorted(match_lemmas(part, word)) == get_expected(word, names)
                assert whole.get_keyword_statistics([word]).frequencies[word] == len(get_expected(word, held))
            assert sorted(match_lemmas(before, "x")) == old
    store.close()


def test_long_posting_lists_are_intersected_block_by_block(store):
    write_document(store, "a", [f"all two{n % 2} three{n % 3} n{n}" for n in range(3000)])
    with store.open_views(None) as [view]:
        found = match_lemmas(view, "all", "two0 n1 n3", "three0 n2", limit=450)
    assert found == [f"all two{n % 2} three{n % 3} n{n}" for n in [0, 2, 3, *range(6, 3000, 6)][:450]]
