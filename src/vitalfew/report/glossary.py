"""Plain meanings of the technical terms that a page uses."""

import re

_BASIC = {
    "Response": "The quantity to be explained. The inputs are those that might explain it.",
    "Not selected": "These data gave too little evidence for the input. It may still have a small "
    "effect, or one outside the range that was studied.",
    "To matter": "An input matters if it helps to predict the response. That it is a cause follows "
    "only where the inputs were set on purpose, as in a simulator's runs.",
    "Variance": "The spread of the response. The share that a model explains is its R²; the rest "
    "is noise, other inputs, or the model's own error.",
}
_TECHNICAL = {
    "ALM": "Active learning after MacKay: running the simulator where the model is least sure.",
    "BART": "Bayesian additive regression trees: a model made of many small decision trees. The "
    "inputs that its trees often split on tend to be those that matter.",
    "Bayes factor": "How many times better the data fit a model with the input than one without.",
    "Cp": "Mallows' score for a linear model: its error, plus a penalty for its size. A Cp well "
    "above the number of coefficients, p, means that the model lacks something.",
    "Cross-validated": "Each row is predicted by a model fitted without it, so that a model gains "
    "nothing by memorising the data.",
    "False pick": "An input that is selected although it has no effect.",
    "Gaussian process": "A flexible, smooth model of the response that also says how unsure it is.",
    "Inert": "Without any effect on the response.",
    "Interaction": "What one input does depends on the value of another.",
    "Latin hypercube": "A plan of runs that covers the range of every input evenly.",
    "Near miss": "An input that fell just short of the evidence needed to select it.",
    "Resample": "An imitation of the data with fresh random noise. Repeating the analysis on many "
    "of them, a bootstrap, shows how much of the answer is luck.",
    "Sobol": "Sobol indices share out the variance among the inputs. The first-order index is an "
    "input's main effect, and the total index adds its interactions.",
    "Stand-in": "An input so like a selected one that the data cannot tell which is at work.",
    "Surrogate": "A fast statistical model that takes the place of the real process.",
    "tgp": "An R package that fits Gaussian processes and estimates the inputs' effects from them.",
}


def terms_in(text: str) -> dict[str, str]:
    """The meanings of the basic terms, and of the others that occur in `text`."""
    words = f" {' '.join(re.findall(r'[a-z-]+', text.lower()))} "
    return _BASIC | {
        term: meaning
        for term, meaning in _TECHNICAL.items()
        if any(f" {term.lower()}{ending} " in words for ending in ("", "s", "es"))
    }
