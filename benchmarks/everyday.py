"""Every generator on 1 to 6 keywords from held-out everyday sentences, beside the people's own sentences.

    python benchmarks/everyday.py tatoeba_proofread.txt tatoeba_wide.txt commonvoice.txt

Perplexity is under GPT-2, which no generator uses. An opening is a sentence's first word.
"""

import argparse
import math
from collections import Counter
from pathlib import Path

import torch
from held_out import keyword_sets
from transformers import AutoModelForCausalLM, AutoTokenizer

from wordweave.models import generate, generators

JUDGE = "openai-community/gpt2"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--each", type=int, default=30, help="sets for each keyword count")
    arguments = parser.parse_args()
    sets = keyword_sets(arguments.corpora, [1, 2, 3, 4, 5, 6], arguments.each)
    systems = {"people": [sentence for _, sentence in sets]}
    for generator in (generator for generator in generators() if generator["ready"]):
        systems[generator["name"]] = [
            generate(keywords, generator=generator["name"], seed=seed).sentences[0].text
            for seed, (keywords, _) in enumerate(sets)
            if len(keywords) <= generator["supports"]["max_keywords"]
        ]

    tokenizer, judge = AutoTokenizer.from_pretrained(JUDGE), AutoModelForCausalLM.from_pretrained(JUDGE).eval()

    @torch.inference_mode()
    def perplexity(sentences: list[str]) -> float:
        rows = [torch.tensor([[tokenizer.bos_token_id, *tokenizer.encode(sentence)]]) for sentence in sentences]
        total = sum(judge(row, labels=row).loss.item() * (row.shape[1] - 1) for row in rows)
        return math.exp(total / sum(row.shape[1] - 1 for row in rows))

    print("system, perplexity at 1 to 6 keywords, words a sentence, distinct openings, their entropy, the commonest")
    for name, sentences in systems.items():
        by_count = [perplexity(sentences[i : i + arguments.each]) for i in range(0, len(sentences), arguments.each)]
        openings = Counter(sentence.replace("'", " ").split()[0].strip(",") for sentence in sentences)
        entropy = -sum(count / len(sentences) * math.log2(count / len(sentences)) for count in openings.values())
        commonest = ", ".join(f"{word} {count / len(sentences):.0%}" for word, count in openings.most_common(3))
        words = sum(len(sentence.split()) for sentence in sentences) / len(sentences)
        figures = " ".join(f"{value:4.0f}" for value in by_count)
        print(
            f"{name:18} {figures:30} {words:4.1f} {len(openings):3} of {len(sentences):3} {entropy:.1f} bits  {commonest}"
        )


if __name__ == "__main__":
    main()
