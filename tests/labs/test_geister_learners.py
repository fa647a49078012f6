"""The features, and the learners: against scikit-learn's where it has the same one, else by definition."""

import math
import random
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier

from labs.geister.game.bots import corpus
from labs.geister.game.notation import read_moves
from labs.geister.game.rules import Game
from labs.geister.glue import FEATURES
from labs.geister.private.learners import LEARNERS, builder, ensembles, logistic, neighbours, trees
from labs.geister.private.learners.data import as_arrays
from labs.geister.solutions import p1, p2, p3

CART = {"max_depth": 8, "min_samples_leaf": 20, "random_state": 0}


def noisy_rows(count, seed):
    """Three of the 17 features matter. No two values are alike, so no two rows are equally near a third."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, 17)).astype(np.float32) * np.arange(1, 18, dtype=np.float32)
    is_bad = x[:, 0] + x[:, 1] / 3 - x[:, 16] / 30 + rng.normal(size=count) > 0
    return list(zip(x.tolist(), is_bad.tolist(), strict=True))


ROWS = noisy_rows(300, seed=0)
NEW = [x for x, _ in noisy_rows(100, seed=1)]


def ours(classifier, vectors=NEW):
    return np.array([classifier(x) for x in vectors])


def theirs(model, rows=ROWS, vectors=NEW):
    return model.fit(*as_arrays(rows)).predict_proba(vectors) @ model.classes_


@pytest.fixture(scope="module")
def games():
    replays = corpus(random.Random(0), games_per_pairing=2)
    return [[(x, piece in game.bad) for piece, x in enumerate(p1.features(game, 100))] for game in replays]


def test_features_of_a_game_worked_by_hand():
    # 5 meets 14, which stands its ground and then backs off; 5 follows it and is taken.
    game = Game(("a", "b"), frozenset()).after_all(read_moves("5N 14S 0W 8E 4N 14E 5N 14W 4S"))
    counted = {
        piece: {name: count for name, count in zip(FEATURES[8:], x[8:], strict=True) if count}
        for piece, x in enumerate(p1.features(game, 100))
        if any(x[8:])
    }
    assert counted == {
        5: {"first move": 1, "forward": 2, "stays": 2, "threats": 1},
        14: {
            "first move": 1,
            "forward": 1,
            "sideways": 2,
            "threats": 1,
            "stays": 1,
            "escapes": 1,
            "captures": 1,
        },
        0: {"second move": 1, "sideways": 1},
        8: {"second move": 1, "sideways": 1},
        4: {"forward": 1, "backward": 1},
    }
    assert p1.features(game, 0)[14] == [0, 0, 0, 0, 0, 0, 1, 0] + [0] * 9


def test_prototypes_and_folds_agree_with_scikit_learn(games):
    x, is_bad = as_arrays([row for game in games for row in game])
    folds = PredefinedSplit(np.arange(len(x)) // 16 % 10)
    accuracies = p2.cross_validate(lambda rows: partial(p2.badness, p2.fit_prototypes(rows)), games)
    assert accuracies == pytest.approx(cross_val_score(NearestCentroid(), x, is_bad, cv=folds))


def test_at_every_node_our_split_is_as_good_as_scikit_learns(games):
    """Node by node, because scikit-learn breaks ties by chance."""

    def check(tree, rows, depth):
        stump = theirs(DecisionTreeClassifier(max_depth=1, min_samples_leaf=20), rows, [x for x, _ in rows])
        if not isinstance(tree, p3.Branch):
            assert tree == pytest.approx(stump.mean()) and (depth == 0 or np.ptp(stump) < 1e-9)
            return
        sides = [
            [row for row in rows if (row[0][tree.feature] > tree.threshold) == right] for right in (0, 1)
        ]
        impurity = sum(len(side) * p3.gini(len(side), sum(bad for _, bad in side)) for side in sides)
        assert impurity == pytest.approx((2 * stump * (1 - stump)).sum())
        for subtree, side in zip(tree[2:], sides, strict=True):
            check(subtree, side, depth - 1)

    for rows in (ROWS, [row for game in games for row in game]):
        tree, vectors = p3.fit_tree(rows, 8, 20), [x for x, _ in rows]
        check(tree, rows, 8)
        assert ours(trees.cart(rows), vectors) == pytest.approx(ours(partial(p3.predict, tree), vectors))


def test_thresholds_agree_with_scikit_learn():
    stump = DecisionTreeClassifier(max_depth=1).fit(*as_arrays(ROWS)).tree_
    assert p3.fit_tree(ROWS, 1, 1)[:2] == pytest.approx((stump.feature[0], stump.threshold[0]))


small_vectors = st.tuples(*[st.sampled_from([0, 1, 2, 5])] * 3)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(small_vectors, st.booleans()), min_size=1), st.integers(0, 4), st.integers(1, 3))
def test_the_builder_and_the_model_answer_grow_the_same_tree_ties_and_all(rows, depth, min_leaf):
    def shape(node):
        if not node.split:
            return node.bad / len(node.rows)
        return (*node.split[:2], shape(node.split.left), shape(node.split.right))

    assert shape(builder.Builder(rows).grow(depth=depth, min_leaf=min_leaf)) == p3.fit_tree(
        rows, depth, min_leaf
    )


def test_ibk_agrees_with_scikit_learn():
    expected = theirs(make_pipeline(MinMaxScaler(), KNeighborsClassifier(1)))
    assert ours(neighbours.ibk(ROWS)) == pytest.approx(expected)


def test_in_ibk_all_the_nearest_rows_vote():
    rows = [((0,), True), ((0,), True), ((2,), False), ((5,), False)]
    assert neighbours.ibk(rows)((1,)) == pytest.approx(2 / 3)


def test_lmt_is_scikit_learns_regression_in_each_leaf_of_its_tree():
    x, is_bad = as_arrays(ROWS)
    tree = DecisionTreeClassifier(**{**CART, "max_depth": 2}).fit(x, is_bad)
    lmt = logistic.lmt(ROWS)
    for leaf in set(tree.apply(x)):
        here, new = tree.apply(x) == leaf, np.array(NEW)[tree.apply(NEW) == leaf]
        model = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(x[here], is_bad[here])
        assert ours(lmt, new) == pytest.approx(model.predict_proba(new)[:, 1], abs=1e-6)


TREE = DecisionTreeClassifier(**CART)
TWINS = {
    # Their bootstrap weighs rows, and min_samples_leaf ignores weights; this fraction is 20 of 300.
    "Bagging": BaggingClassifier(
        DecisionTreeClassifier(max_depth=8, min_weight_fraction_leaf=0.066), 40, random_state=0
    ),
    "Random subspace": BaggingClassifier(TREE, 40, bootstrap=False, max_features=9, random_state=0),
    "Random committee": RandomForestClassifier(40, bootstrap=False, max_features=5, **CART),
    "Random forest": RandomForestClassifier(
        40, max_features=5, max_depth=8, min_weight_fraction_leaf=0.066, random_state=0
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_an_ensemble_is_close_to_scikit_learns(name):
    """The draws differ, so many trees are averaged. One tree alone is twice as far off, or more."""
    expected = theirs(TWINS[name])
    gap = np.abs(ours(LEARNERS[name](ROWS, trees=40)) - expected).mean()
    assert gap < 0.055 < np.abs(ours(trees.cart(ROWS)) - expected).mean() / 2


@pytest.mark.parametrize(
    ("name", "resamples", "a_tree", "a_split"),
    [
        ("Bagging", True, 17, 17),
        ("Random subspace", False, 9, 9),
        ("Random committee", False, 17, 5),
        ("Random forest", True, 17, 5),
    ],
)
def test_what_each_ensemble_leaves_to_chance(name, resamples, a_tree, a_split, monkeypatch):
    asked = []
    monkeypatch.setattr(builder.Builder, "grow", lambda _, rows, features: asked.append((rows, features)))
    LEARNERS[name](ROWS)
    assert len(asked) == 10
    for rows, features in asked:
        assert len(set(rows)) < len(rows) == len(ROWS) if resamples else rows is None
        offers = [set(features()) for _ in range(50)]
        assert (len(set.union(*offers)), set(map(len, offers))) == (a_tree, {a_split})


def test_an_ensemble_with_nothing_left_to_chance_is_cart():
    assert ours(ensembles.ensemble(ROWS, trees=2)) == pytest.approx(ours(trees.cart(ROWS)))


def test_gain_ratio_worked_by_hand():
    """14 rows, 5 of them bad, hold 0.940 bits."""
    even, uneven = builder.gain_ratio(builder.Candidates(np.array([7, 4]), np.array([4, 0]), 14, 5))
    assert even == pytest.approx(0.940 - (0.985 + 0.592) / 2, abs=1e-3)
    assert uneven == pytest.approx((0.940 - 10 / 14) / 0.863, abs=1e-3)


def test_pruning_drops_a_weak_split_and_keeps_a_strong_one():
    def leaves(bad_left, bad_right):
        rows = [((side,), i < bad) for side, bad in enumerate([bad_left, bad_right]) for i in range(20)]
        grown = builder.Builder(rows).grow()
        return len(grown.leaves()), len(trees.pruned(grown).leaves())

    assert (leaves(4, 10), leaves(4, 16)) == ((2, 1), (2, 2))
    assert trees.pessimistic_errors(builder.Node(np.arange(6), 2)) / 6 == pytest.approx(0.47, abs=0.005)


def test_part_is_j48s_largest_leaf_and_then_part_of_the_other_rows():
    tree = trees.pruned(builder.Builder(ROWS).grow(merit=builder.gain_ratio))
    largest = max(tree.leaves(), key=lambda leaf: len(leaf.rows))
    later = trees.part([row for row in ROWS if tree.leaf_of(row[0]) is not largest])
    expected = [tree.badness(x) if tree.leaf_of(x) is largest else later(x) for x in NEW]
    assert list(ours(trees.part(ROWS))) == expected != list(ours(trees.j48(ROWS)))


def test_k_stars_scale_gives_the_wanted_number_of_voters():
    differences, counts = np.array([0.0, 1, 2, 5]), np.array([10.0, 20, 30, 50])
    weights = np.repeat(
        np.exp(-differences / neighbours.blend_scale(differences, counts)), counts.astype(int)
    )
    assert weights.sum() ** 2 / (weights**2).sum() == pytest.approx(10 + 0.2 * 100, rel=1e-4)


def test_k_star_is_the_vote_that_its_definition_spells_out(games):
    rows, query = [row for game in games[:3] for row in game], games[3][5][0]
    columns = as_arrays(rows)[0].T
    scales = [
        neighbours.blend_scale(abs(c - q), np.ones(len(rows))) for c, q in zip(columns, query, strict=True)
    ]
    weights = [
        math.prod(math.exp(-abs(a - q) / scale) for a, q, scale in zip(x, query, scales, strict=True))
        for x, _ in rows
    ]
    expected = np.average([is_bad for _, is_bad in rows], weights=weights)
    assert neighbours.k_star(rows)(query) == pytest.approx(expected)


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_finds_a_planted_habit(name, games):
    captures = FEATURES.index("captures")
    rows = [(x, x[captures] > 0) for game in games for x, _ in game]
    classifier = LEARNERS[name](rows[::2])
    found = [classifier(x) > 0.5 for x, is_bad in rows[1::2] if is_bad]
    spared = [classifier(x) <= 0.5 for x, is_bad in rows[1::2] if not is_bad]
    assert np.mean(found) + np.mean(spared) > 1.5  # 1 for any learner that ignores the features
