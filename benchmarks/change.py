"""How well and how quickly `wsd compare` finds change.

    python benchmarks/change.py DATA WORK [--encoder bert] [--dwug-only]

DATA holds wikipedia/ and labelled/dwug-en. WORK takes the stores and the outputs.
"""

import argparse
import dataclasses
import random
import re
import zlib
from pathlib import Path

import pandas as pd
from processes import wsd as command
from scipy.stats import spearmanr

import wsd_dask as wsd

WORDS, PLANTED, SHARE, TOP = 1_000, 20, 0.2, 30


def dwug(data, work, encoder):
    folder = data / "labelled/dwug-en"
    found = wsd.discover(work / "wikipedia", instances=folder, encoder=encoder)
    ranked = found.compare("grouping").to_pandas().set_index("word")
    gold = pd.read_csv(folder / "stats/opt/stats_groupings.csv", sep="\t", index_col="lemma")
    rho = spearmanr(ranked.change, gold.change_graded[ranked.index]).statistic
    print(f"DWUG, {len(ranked)} words, {encoder}: Spearman {rho:.2f}")


def in_half(document):
    half = "ab"[zlib.crc32(document.id.encode()) % 2]
    return dataclasses.replace(document, fields={"half": half})


def plant(document, hosts, rates):
    """In one half, some articles get each donor word replaced by its host."""
    if document.fields["half"] == "a":
        return document

    def replaced(match):
        donor = match[0]
        ticket = zlib.crc32(f"{donor} {document.id}".encode()) / 2**32
        return hosts[donor] if ticket < rates[donor] else donor

    pattern = rf"\b({'|'.join(hosts)})\b"
    return dataclasses.replace(document, text=re.sub(pattern, replaced, document.text))


def choose_plants(ranked, documents):
    """Random hosts, each with a random donor that has enough uses in lower case to give."""
    uses = dict(zip(ranked.word, ranked.uses, strict=True))
    words = sorted(word for word in uses if word.isalpha())
    random.Random(0).shuffle(words)
    pattern = rf"\b({'|'.join(words[PLANTED : 5 * PLANTED])})\b"
    half = documents.filter(lambda document: document.fields["half"] == "b")
    supply = dict(half.map(lambda d: re.findall(pattern, d.text)).flatten().frequencies())
    hosts, rates = {}, {}
    for host in sorted(words[:PLANTED], key=uses.get, reverse=True):
        needed = uses[host] / 2 * SHARE / (1 - SHARE)
        donor = next(word for word in words if supply.get(word, 0) > needed and word not in hosts)
        hosts[donor], rates[donor] = host, needed / supply[donor]
    return hosts, rates


def halves(data, work):
    documents = wsd.read(data / "wikipedia/train").map(in_half)
    wsd.discover(wsd.index(documents), top=WORDS, output=work / "halves")
    seconds = command("compare", work / "halves", "--by", "half", "-o", work / "change").seconds
    ranked = pd.read_csv(work / "change/change.csv", keep_default_na=False)
    print(f"Random halves: {(ranked.q_value < 0.05).sum()} of {len(ranked):,} words have q < 0.05")

    hosts, rates = choose_plants(ranked, documents)
    words = [word for word in ranked.word if word not in hosts]
    planted = wsd.discover(wsd.index(documents.map(plant, hosts, rates)), words)
    order = planted.compare("half").to_pandas().word.tolist()
    ranks = {f"{host}+{donor}": order.index(host) + 1 for donor, host in hosts.items()}
    print(f"Planted: {sum(rank <= TOP for rank in ranks.values())} of {PLANTED} in the top {TOP}")
    print(ranks)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--encoder", default="cloze")
    parser.add_argument("--dwug-only", action="store_true")
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    indexing = command("index", data / "wikipedia/train", "-o", work / "wikipedia").seconds
    dwug(data, work, arguments.encoder)
    if not arguments.dwug_only:
        seconds = halves(data, work)
        print(f"compare on {WORDS:,} words: {seconds:.1f} s, {seconds / indexing:.2f}× index")


if __name__ == "__main__":
    main()
