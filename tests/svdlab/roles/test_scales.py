import pytest

from svdlab.roles.scales import find_orders

SCALES = [
    "Disagree strongly|Disagree a little|Neither agree nor disagree|Agree a little|Agree strongly",
    "Very inaccurate|Moderately inaccurate|Neutral|Moderately accurate|Very accurate",
    "Not at all like me|Not much like me|Somewhat like me|Mostly like me|Very much like me",
    "Not important|Of little importance|Moderately important|Important|Very important",
    "Much worse|Somewhat worse|About the same|Somewhat better|Much better",
    "Far below average|Somewhat below average|Average|Somewhat above average|Far above average",
    "Not at all|To a small extent|To some extent|To a great extent",
    "Not at all|A little|A moderate amount|A lot|A great deal",
    "Not a problem|Minor problem|Moderate problem|Serious problem",
    "Never|Rarely|Sometimes|Often|Always",
    "Never|Once or twice|Monthly|Weekly|Daily or almost daily",
    "Never|Less than once per month|1-3 times per month|Once a week|2-4 times a week|Every day",
    "Less than once a week|1-2 days a week|3-4 days a week|5 or more days a week",
    "Strongly oppose|Somewhat oppose|Somewhat favor|Strongly favor",
    "Does not describe me|Describes me slightly well|Describes me well|Describes me very well",
    "利用しない|ほとんど利用しない|ときどき利用する|よく利用する",
    "①そう思う|②まあそう思う|③あまりそう思わない|④そう思わない",
    "Poor|Fair|Good|Very good|Excellent",
    "1 - Not at all|2|3|4|5 - Very much",
    "不満|やや不満|どちらともいえない|やや満足|満足",
    "そう思わない|どちらかといえばそう思わない|どちらかといえばそう思う|そう思う",
    "全く当てはまらない|あまりあてはまらない|どちらとも言えない|やや当てはまる|非常によく当てはまる",
    "理解できなかった|あまり理解できなかった|だいたい理解できた|よく理解できた",
    "全くない|年に数回|月に1回程度|週に1〜2回|週に3〜4回|ほぼ毎日",
    "ちがう|ややちがう|まあそうだ|そうだ",
]


@pytest.mark.parametrize("scale", SCALES)
def test_answers_are_put_in_order(scale):
    levels = scale.split("|")
    assert find_orders([sorted(levels)] * 2) == [levels]


@pytest.mark.parametrize(
    "names",
    [
        "Red|Very red|Blue",
        "North|South|Far north",
        "Little Rock|Great Falls|Boston",
        "東|西|南|北",
        "Totally disagree|Tend to agree|Totally agree|Other",
        "1. Student|2. Employed|3. Retired",
    ],
)
def test_names_have_no_order(names):
    assert find_orders([names.split("|")]) == []


def test_columns_that_lack_some_answers_are_numbered_alike():
    found = find_orders([["Agree", "Disagree"], ["Strongly agree", "Agree", "Neutral"]])
    assert found == [["Disagree", "Neutral", "Agree", "Strongly agree"]]
