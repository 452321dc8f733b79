from svdlab import index_documents
from svdlab.studies.topics.groups import describe_groups, find_clusters

TEXTS = [
    "hotel soup bread",
    "hotel noise wall",
    "hotel soup salad",
    "the",
    "hotel soup bread salad",
    "hotel noise street",
]


def group_documents(index, count=None):
    return describe_groups(index, find_clusters(index, count))


def test_groups_have_their_distinctive_words_and_typical_documents():
    index = index_documents(TEXTS)
    grouping = group_documents(index, 2)
    food, noise = grouping.groups
    assert grouping.labels.tolist() == [0, 1, 0, -1, 0, 1]
    assert (food.members[0], sorted(food.members)) == (4, [0, 2, 4])
    assert [index.terms[term] for term in food.terms] == ["soup", "bread", "salad", "hotel"]
    assert food.holders.tolist() == [3, 2, 2, 3]
    assert index.terms[noise.terms[0]] == "noise"


def test_identical_documents_make_one_group():
    (group,) = group_documents(index_documents(["good food"] * 4), 3).groups
    assert sorted(group.members) == [0, 1, 2, 3]
