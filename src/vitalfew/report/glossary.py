"""Plain meanings of technical terms, and links to them from the sentences that use them."""

import re

from markupsafe import Markup, escape

from vitalfew.plots.labels import printable

_BASIC = {
    "Response": "The quantity to be explained. The inputs are those that might explain it.",
    "Share of the variance": "The variance measures how much the response differs from row to "
    "row. Every share on this page is a share of all of it, noise included.",
    "Not selected": "These data gave too little evidence for the input. It may still have a small "
    "effect, or one outside the range that was studied.",
    "To matter": "An input matters if it helps to predict the response. That it is a cause follows "
    "only where the inputs were set on purpose, as in a simulator's runs.",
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
    "Emulator": "A fast statistical model that predicts the response from the inputs.",
    "False pick": "An input that is selected although it has no effect.",
    "Gaussian process": "A flexible, smooth model of the response that also says how unsure it is.",
    "Inert": "Without any effect on the response.",
    "Interaction": "What one input does depends on the value of another.",
    "Latin hypercube": "A plan of runs that covers the range of every input evenly.",
    "Near miss": "An input that fell just short of the evidence needed to select it.",
    "Nominal value": "The value at which a discarded input is fixed. The table of all inputs "
    "shows each, and reduced_inputs.csv holds them for the next study.",
    "Partial residual": "An observed value, less the fitted effects of all the other inputs.",
    "Resample": "An imitation of the data with fresh random noise. Repeating the analysis on many "
    "of them, a bootstrap, shows how much of the answer is luck.",
    "Sobol": "Sobol indices share out the variance among the inputs. The first-order index is an "
    "input's effect alone, and the total index adds its interactions.",
    "Stand-in": "An input so like a selected one that the data cannot tell which is at work.",
    "Surrogate": "A fast statistical model that takes the place of the real process.",
    "tgp": "An R package that fits Gaussian processes and estimates the inputs' effects from them.",
}


class Glossary:
    """One page's terms: the basic ones, and those that `link` has met so far."""

    def __init__(self, further: dict[str, str]) -> None:
        self._meanings = _TECHNICAL | further
        self._terms = {term.lower(): term for term in self._meanings}
        choices = "|".join(map(re.escape, self._meanings))
        self._pattern = re.compile(rf"(?<![\w-])(?ai:({choices})(e?s)?)(?![\w-])")
        self._used: set[str] = set()

    def link(self, text: str) -> Markup:
        """The text as HTML, with each term's first use linked to its meaning."""
        linked: set[str] = set()

        def as_link(match: re.Match[str]) -> str:
            term = self._terms[match[1].lower()]
            if term in linked:
                return match[0]
            linked.add(term)
            return f'<a class="term" href="#{self.anchor(term)}">{match[0]}</a>'

        html = self._pattern.sub(as_link, str(escape(printable(text))))
        self._used |= linked
        return Markup(html)

    def entries(self) -> dict[str, str]:
        return _BASIC | {term: self._meanings[term] for term in sorted(self._used, key=str.lower)}

    @staticmethod
    def anchor(term: str) -> str:
        return "term-" + re.sub(r"\W+", "-", term.lower())
