"""The ways in which people say that a model's results are wrong, or that it is slow."""

from diagnostics.evidence.document import Kind
from diagnostics.facts.errors.operators import named_operator
from diagnostics.facts.facts import Facts
from diagnostics.facts.once import once_per_report
from diagnostics.facts.prose import described, model_runs, sentence_of
from diagnostics.facts.signature import Event, Signature

RESULT_WORDS = Signature(
    r"\b(?:results?|outputs?|predict\w*|scores?|logits|embeddings?|probabilit\w+|values|numbers)\b",
    r"\b(?:accura\w+|precision|recall|quality|metrics?|(?-i:mAP|WER|CER|F1|PSNR|m?IoU))\b",
    r"\b(?:detections?|confidences?|b?boxes|masks?|keypoints|depth|class(?:es|ification)|labels)\b",
    r"\b(?:answers?|transcri\w+|translations?|recognition|features|audio|tokens|prosody|voice)\b",
    r"结果|输出|精度|效果|准确率|置信度|识别|检测|결과|정확도|結果|出力",
    r"resultado|résultat|ergebnis|результат|точност",
)
_FRAMEWORK = Signature(
    r"torch|tensorflow|keras|paddle|sklearn|scikit|lightgbm|xgboost|\b(?:pth?|tf|original|python|"
    r"cpu|fp32|float32)\b"
)
_NO_RESULT = (
    r"(?P<skip_noun> (?:\w+ )?(?:sizes?|shapes?|inputs?|versions?|batch\w*|lengths?|types?|"
    r"dtypes?|names?|ranks?|order|dim\w*|opsets?|models?|errors?|threads?|gpus|machines?|devices?|"
    r"providers|ways?|images|times?|speeds?|resolutions?|paths?|formats?)\b)?"
)
_DIFFERS = Signature(
    r"(?P<skip>\b(?:no|not|any|negligible|shapes?|types?|dtype|sizes?|versions?|dimensions?|"
    r"names?|time|"
    r"speed|performance) (?:is |are )?)?\b(?:differ(?:s|ed|ent|ently|ences?)?|mismatch\w*|"
    r"inconsisten\w+|discrepanc\w+|disagree\w*|diverge\w*|deviat\w+)\b" + _NO_RESULT,
    r"(?:\bnot|n't|\bnever|\bno longer) (?:\w+ )?(?:match\w*|agree|(?:the )?same|equal|identical|"
    r"consistent|aligned|close to|as (?:good|accurate))\b" + _NO_RESULT,
    r"\b(?:other|another) \w+ than\b|\bno resemblance|\bnothing like\b|\b(?:far|way) (?:off|from|"
    r"apart)\b",
    r"不一致|不一样|不同|对不上|对不齐|差异|不符|有出入|差别|差距|相差|误差|偏差|다르|異な",
    r"\b(?:results?|outputs?|predictions?) (?:\w+ )?change[sd]? (?:after|when|once|with)\b",
    r"\b(?:big|large|huge|significant) gap\b|"
    r"(?:cannot|can't|unable to) reproduce (?:\w+ ){0,3}results",
    r"差(?:得|的)?(?:很|太|好|比?较)[多大远]|变了|違[ういっ]|다[릅른름]|달라",
    r"diferent|diferenc|distint[oa]s|différen|unterschied|отлича|разные|не совпада",
)
_IS_WRONG = Signature(
    r"(?P<skip>\b(?:what\S*|something|anything|am I|I'm|I am|doing|did|do|went|nothing) (?:is |"
    r"\w+ )?)?\b(?:wrong|incorrect\w*|inaccurate|garbage|garbled|gibberish|nonsens\w+|meaningless|"
    r"worse|poor(?:er|ly)?|bad|terrible|weird|strange|abnormal|useless)\b" + _NO_RESULT,
    r"\b(?:less|not|n't) (?:accurate|correct|right)\b",
    r"(?:accuracy|precision|quality|(?-i:mAP)|confidences?|scores?)\b[^.\n]{0,50}\b(?:drop\w*|"
    r"los[st]|lower|low|declin\w+|plummet\w*|tanks|degrad\w+|decreas\w+|reduc\w+|f[ae]lls?|"
    r"collaps\w+|suffers|random|gap)\b",
    r"\b(?:drop\w*|los[se]\w*|lost|lower\w*|low|degrad\w+|decreas\w+|reduc\w+|ruins?|destroys?|"
    r"hurts?) (?:\w+ ){0,2}(?:accuracy|precision|quality|(?-i:mAP))\b",
    r"\b(?:declin\w+|drop|loss|degradation|decrease|gap) (?:in|of) (?:\w+ )?(?:accuracy|precision|"
    r"quality)",
    r"\b(?:accuracy|confidences?|scores?)\b[^.\n]{0,30}\b(?:go(?:es)? down|went down|(?:becomes?|"
    r"is only|falls to) \d)",
    r"\b(?:better|more accurate|higher)\b[^.\n]{0,30}\bthan (?:\w+ ){0,2}(?:onnx|quanti|int8|fp16)",
    r"\bunexpected (?:results?|outputs?|predictions?)\b" + _NO_RESULT,
    r"\b(?:is|are|only|just|pure) noise\b|\bmakes? no sense",
    r"\bdegrad\w+\b[^.\n]{0,30}\b(?:when|after) (?:export|conver)",
    r"结果错误|不对|不正确|不准|下降|变差|很差|较差|掉点|损失|降低|异常|乱码",
    r"\b(?:blank|blurry|distorted|robotic|noisy|muffled|washed out|all the same)\b",
    r"\b(?:fewer|misses|missed|random) (?:\w+ )?(?:objects|boxes|detections|classes|predictions)\b",
    r"为空|(?:识别|检测)不(?:出|到|了)|漏检|误检|错乱|落ち|低下|おかしい|떨어|неверн|неправильн|"
    r"хуже",
)
_ONNX_SIDE = Signature(r"onnx|\bort\b|tensorrt")
_NOT_OF_RESULTS = Signature(r"speed|time|latency|performance|memory|size|version|\bapi\b|\?")
_PLAINLY_WRONG = Signature(
    r"\b(?:returns?|gives?|outputs?|produces?|generates?|transcribes?|predicts?) (?:only |"
    r"just )?(?:garbage|gibberish|nonsense|noise|nans?|pad tokens|empty text)\b",
    r"\balways (?:predicts?|returns?|outputs?|gives?) (?:the )?same (?:class|label)",
    r"\b(?:boxes|masks?|keypoints|outputs|results|scores) (?:are|is) (?:\w+ )?(?:shifted|"
    r"misplaced|misaligned|offset|off|nan)\b",
    r"\ballclose\b[^.\n]{0,20}\b(?:false|fails?)\b",
    r"\b(?:(?-i:mAP)|accuracy|(?-i:WER))\b[^\n]{0,50}\d[^\n]{0,12}\b(?:while|whereas|but|vs|"
    r"against|instead of)\b[^\n]{0,40}\d",
    r"\bcosine similarity (?:is |of )?(?:only|just)\b|精度掉",
    r"\b(?:returns?|gives?|outputs?|produces?|generates?) (?:only |just |an? )?"
    r"(?:silence|empty output)",
    r"\bfinds? (?:far |much )?fewer (?:objects|boxes|faces)",
)
# Two figures for one measure, in place of a word for "worse".
_SCORE = r"(?:\b0\.\d+|\b\d\d?(?:\.\d+)? ?%|\b\d\d?\.\d+)"
_TWO_SCORES = Signature(
    rf"(?:^|[^\w.]){_SCORE}[^\d.\n][^\d\n]{{0,60}}{_SCORE}(?P<skip>\.\d| ?(?:m?s|fps|[mg]b|x)\b)?"
)
_MEASURE = Signature(
    r"\b(?:accura\w+|scores?|top-?[15]|recall|(?-i:m?AP|WER|CER|F1|PSNR|m?IoU|AUC))\b|准确率|精度"
)
_TWO_TIMES = Signature(r"\d ?(?:ms|fps|毫秒)(?:[^a-z\n][^\n]{0,60})\d ?(?:ms|fps|毫秒)")
_FINE = Signature(
    r"\b(?:is|are|was|were|works?|worked|runs?|looks?) (?:\w+ )?(?:fine|ok|okay|well|good|"
    r"correct\w*|right|properly|perfect\w*|normal\w*|accurate)\b",
    r"\b(?:correct|right|normal|good) (?:results?|outputs?|numbers|place)\b|\b(?:properly|"
    r"correctly)\b|正常|正确",
)
_DOES_NOT_RUN = Signature(
    r"\b(?:errors?|exception|crash\w*|fail\w*|cannot|can't|unable|load\w*|hangs?|memory|how (?:to|"
    r"do|can))\b|报错|失败"
)
FINDS_NOTHING = Signature(
    r"\b(?:no|zero|empty) (?:detections?|boxes|bounding boxes|objects)\b",
    r"\bdetects? nothing|\bnothing (?:is |gets )?(?:\w+ )?(?:detected|found)|(?:not|n't|"
    r"no longer) detect",
    r"\b(?:confidences?|scores?|outputs?|results?|probabilities)\b[^.\n]{0,30}\b(?:is|are|as|all|"
    r"always|becomes?) (?:0|zeros?)(?:[^.\d]|\.\s|$)",
    r"\bdetections (?:vanish|disappear)|\ball[ -]zeros?\b|检测不到|全是 ?0|全为 ?0|都是 ?0",
)
FAILED_TOLERANCE = Signature(
    r"Not equal to tolerance rtol",
    r"Mismatched elements: \d",
    r"Tensor-likes are not close",
    r"Arrays are not (?:almost )?equal",
    r"values not close enough",
    r"not within the set tolerance",
    r"Outputs values do(?:n't| not) match between reference model and ONNX",
    r"outputs are different between Pytorch and ONNX",
    r"Difference exceeds tolerance",
)
_LARGEST_DIFFERENCE = Signature(
    r"\b(?:max\w*|greatest|largest)[ _](?:abs\w*[ _]?)?(?:diff\w*|"
    r"error)(?: among violations)?(?: is| of| was)?[\s:=]*(?:about |"
    r"around )?(?P<size>\d+(?:\.\d*)?(?:e[-+]?\d+)?)",
    r"\b(?:differ\w*|errors?|off)\b[^.\n]{0,40}?\b(?:by|of|is|are|around|about|"
    r"to) ~?(?P<size>\d(?:\.\d*)?e-\d+|0\.\d+)",
)
NOT_FINITE = Signature(
    r"(?P<skip>\b(?:no|without|int|integer|buffer|stack|heap) )?\b(?:nans?|infs?|infinit(?:y|ies|"
    r"e values)|overflow\w*)\b(?P<skip_size> in (?:\w+ )?(?:size|index))?",
    r"\bblack\b[^.\n]{0,20}\b(?:image|picture|output|square|frame|tile|video)|\b(?:image|picture|"
    r"output|"
    r"result)s?\b[^.\n]{0,40}\bblack\b",
    r"invalid value encountered in cast|溢出|全黑|黑图",
)
_NAN = Signature(r"(?P<skip>\b(?:no|without) )?\bnans?\b")

SLOW = Signature(
    r"(?P<skip>\b(?:download\w*|build|install\w*|import|export\w*|compil\w+) (?:is |"
    r"was )?(?:\w+ )?)?\b(?:slow(?:er|ly|ness|s|ed|down|est)?|"
    r"sluggish)\b(?P<skip_growth> (?:increas|grow|ris|leak|fill|climb))?",
    r"(?:\bno|\bnot|n't|\bhardly|\bbarely|\bwithout) (?:\w+ ){0,2}(?:faster|quicker|"
    r"speed[ -]?ups?|accelerat\w+|(?:speed|performance) (?:gain|improvement|benefit))",
    r"\b(?:takes?|took|taking|needs?|costs?|spends?)\b[^.\n]{0,40}\b(?:longer|too long|as long|"
    r"more time|(?:long|the|much|same) time|forever)\b",
    r"\b(?:poor|bad|worse|low|lower) (?:\w+ )?(?:performance|throughput|speed|fps)\b|\b(?:high|"
    r"higher|increased|long|longer|same) (?:inference time|latency|inference speed|speed)",
    r"\b(?:performance|speed|throughput|fps)\b[^.\n]{0,30}\b(?:drop\w*|degrad\w+|regress\w+|poor|"
    r"bad|worse|"
    r"lower|gap|decreas\w+)\b",
    r"\b(?:latency|inference time|run ?time)s? (?:\w+ ){0,3}(?:higher|longer|increas\w+|grows?|"
    r"doubles?|spikes?|jumps?|goes up)\b",
    r"\b(?:faster|quicker)\b[^.\n]{0,20}\bthan (?:\w+ ){0,2}(?:onnx|ort\b|gpu|cuda|fp16|int8|"
    r"quanti)",
    r"\b(?:inference|run|execution) (?:time|speed)\b[^.\n]{0,40}\b(?:vs|versus|than|compared|"
    r"differ\w*|unstable|fluctuat\w+|var(?:y|ies))\b",
    r"\bhow\b[^.\n]{0,30}\b(?:speed up|accelerate|make \w+ faster|(?:reduce|improve|"
    r"optimi[sz]e) (?:\w+ ){0,2}(?:latency|speed|time|performance|throughput))",
    r"\b(?:inference|run|prediction) takes (?:about |around |over |"
    r"more than )?\d+(?:\.\d+)? ?(?:s|sec\w*|minutes?)\b",
    r"\b(?:loses|lags?) (?:to|behind)\b|\b\d+(?:\.\d+)? ?(?:x|times) (?:the|as much|more) (?:time|"
    r"latency)",
    r"慢|耗时[^\n]{0,12}(?:长|高|增|多)|没有?(?:加速|提速|变快)|速度[^\n]{0,12}(?:不如|下降|没有|"
    r"一样)|느리|遅い",
    r"还耗时|更耗时|медленн|\blent[oae]\b|langsam",
)


_SPEED_TOPIC = Signature(
    r"(?P<skip>\[)?\bperformance\b(?P<skip_tool> (?:test|tool|tuning))?",
    r"\b(?:speed|latency|throughput|fps|(?:infer\w*|execution|prediction|running) time)\b|"
    r"推理速度|推理时间|耗时",
    r"\b(?:run ?time|time)\b[^\n]{0,30}\b(?:too (?:high|long)|unstable|not stable)",
)
_TIMING = Signature(r"\b(?:slow\w*|fast\w*|speed|latency|fps|seconds)\b|\d ?m?s\b")
_ORIGINAL = Signature(
    r"torch|tensorflow|keras|paddle|mxnet|hugging ?face|transformers|转|导出|原模型|변환",
    r"\b(?:pth?|pb|ckpt|checkpoint|tf|original|export\w*|conver[ts]\w*)\b",
    r"\b(?:in|with|from|than|and|vs) python(?:$|\W\D)|"
    r"\bpython (?:result|output|version is|code|api)",
)
_EXPORT_CALL = Signature(r"onnx\.export\(", r"tf2onnx", r"InferenceSession", r"Ort::Session")
# A graph made for a test has no original: that is a report about one kernel.
_HAND_BUILT = Signature(
    r"make_node", r"ReferenceEvaluator", r"onnx\.parser", r"\bonnx spec", r"\bspox\b"
)
_ONNX_MODEL = Signature(r"onnx(?:$|[^r])")
_CHECKPOINT = Signature(r"\b(?:pth?|(?:py)?torch|checkpoint|keras|paddle)\b|原模型")
_INTERNALS = Signature(
    r"\b(?:kernel|shader|fusion|fuse_\w+|eliminate_\w+|optimi[sz]er|constant folding)\b",
    r"\bregression (?:in|since|from|between)\b|\bafter (?:an? |the )?up(?:grad|dat)",
)
_WHOLE_LINE = Signature(r"^[^\n]+")
_LOW_PRECISION = Signature(r"(?:fp|float)16|half|quantiz(?:ed|ation|ing|e_)|int8")


@once_per_report
def wrong_results(facts: Facts) -> Event | None:
    """A failed comparison, or a sentence that calls the results of a running model wrong."""
    wrong = _wrong_results(facts) if model_runs(facts) and not _blames_a_library(facts) else None
    return None if not wrong or _is_upstaged(wrong, slowness(facts)) else wrong


def wrong_since_conversion(facts: Facts) -> Event | None:
    """As opposed to a model that is simply poor at its task, in an application that uses ONNX."""
    if facts.find(_HAND_BUILT):
        return None
    if not (wrong := wrong_results(facts)):
        return facts.titled(_ONNX_MODEL) and only_baseline_is_right(facts, _CHECKPOINT)
    compared = facts.says(_ORIGINAL) or facts.titled(_ONNX_SIDE) or facts.find(_EXPORT_CALL)
    return wrong if compared or not wrong.described else None


@once_per_report
def slowness(facts: Facts) -> Event | None:
    """A sentence that calls a running model slow."""
    if not model_runs(facts):
        return None
    wrong = described(facts, NOT_FINITE) or _wrong_results(facts)
    if slow := described(facts, SLOW):
        means_accuracy = wrong and "performance" in slow.text.lower() and not facts.says(_TIMING)
        return None if means_accuracy or _is_upstaged(slow, wrong) else slow
    if not wrong and facts.titled(_ONNX_SIDE) and (times := described(facts, _TWO_TIMES)):
        return times
    topic = described(facts, _SPEED_TOPIC)
    # "Performance" also means accuracy.
    return topic if topic and topic.document.kind is Kind.TITLE and not wrong else None


def _blames_a_library(facts: Facts) -> bool:
    """One operator, pass or release is said to miscompute. Only a run can confirm such a bug."""
    title = facts.titled(_WHOLE_LINE)
    if not title or facts.titled(_ORIGINAL) or facts.titled(_LOW_PRECISION):
        return False
    return bool(facts.titled(_INTERNALS) or named_operator(title.text))


def _is_upstaged(complaint: Event, other: Event | None) -> bool:
    """Of two complaints, the one in the title is what the report is about."""
    return (
        other is not None
        and other.document.kind is Kind.TITLE
        and complaint.document.kind is not Kind.TITLE
    )


@once_per_report
def _wrong_results(facts: Facts) -> Event | None:
    found = (
        facts.find(FAILED_TOLERANCE),
        described(facts, _DIFFERS, RESULT_WORDS),
        described(facts, _IS_WRONG, RESULT_WORDS),
        _frameworks_differ(facts),
        described(facts, FINDS_NOTHING),
        described(facts, _PLAINLY_WRONG),
        described(facts, _NAN, RESULT_WORDS),
        facts.says(_MEASURE) and described(facts, _TWO_SCORES, _MEASURE),
    )
    events = [event for event in found if event]
    return min(
        events,
        key=lambda event: (event.described, event.document.kind is not Kind.TITLE),
        default=None,
    )


def only_baseline_is_right(facts: Facts, baseline: Signature) -> Event | None:
    """As in "the float32 model is fine", where nothing fails or is slow: so the other is wrong."""
    if not model_runs(facts) or facts.says(_DOES_NOT_RUN) or slowness(facts):
        return None
    return described(facts, _FINE, baseline)


def _frameworks_differ(facts: Facts) -> Event | None:
    """As in "PyTorch and ONNX disagree", which names no result."""
    event = described(facts, _DIFFERS, _FRAMEWORK, _ONNX_SIDE)
    return None if not event or _NOT_OF_RESULTS.search(sentence_of(event)) else event


def largest_difference(facts: Facts) -> float | None:
    sizes = [float(event["size"]) for event in facts.find_all(_LARGEST_DIFFERENCE)]
    return max(sizes, default=None)
