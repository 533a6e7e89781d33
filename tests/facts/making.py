"""Made-up drug files, in the layouts that their makers use."""

import json

from annotation.files.sources import of_blocks

NAMES = "CID100000001\tphentermine\nCID100000002\tsertraline\n"
EFFECTS = "".join(
    f"CID10000000{drug}\tCID00000000{drug}\tC0000001\tPT\tC0000001\t{term}\n"
    for drug, terms in {
        1: ["Weight decreased", "Dry mouth"],
        2: ["Diarrhoea", "Vision blurred", "Weight decreased", "Weight increased", "Blood zinc increased"],
    }.items()
    for term in terms
)
USES = (
    "CID100000001\tC0000002\tNLP_indication\tObesity\tPT\tC0000002\tObesity\n"
    "CID100000002\tC0000003\tNLP_indication\tDepression\tPT\tC0000003\tDepression\n"
    "CID100000002\tC0000004\ttext_mention\tHeadache\tPT\tC0000004\tHeadache\n"
)
CLASSES = "Drug,Class\nSertraline,Antidepressant\nPhentermine,Appetite suppressant\n"
LABEL = {
    "effective_time": "20240101",
    "openfda": {
        "brand_name": ["Somnex"],
        "generic_name": ["ZOLPIDEM TARTRATE"],
        "pharm_class_epc": ["Sleep Aid [EPC]"],
    },
    "indications_and_usage": ["Somnex is indicated for insomnia. It is not indicated for anxiety."],
    "adverse_reactions": ["In patients with asthma, the usual reactions were dizziness and nausea."],
}
OPENFDA = json.dumps({"meta": {"results": {"total": 1}}, "results": [LABEL]})
FILES = {"names.tsv": NAMES, "se.tsv": EFFECTS, "uses.tsv": USES, "classes.csv": CLASSES, "fda.json": OPENFDA}


def source(content, name="file"):
    data = content.encode() if isinstance(content, str) else content
    return of_blocks(name, len(data), lambda count, offset: data[offset : offset + count])
