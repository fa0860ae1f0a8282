from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import Field

from wsd_dask.options.corpus import Corpus
from wsd_dask.options.declare import Location, Sweep, about, options
from wsd_dask.options.instances import Instances
from wsd_dask.options.marks import Mark
from wsd_dask.options.mine import MiningOptions, Ngram, Ratio
from wsd_dask.options.models import EncoderChoice


@options
class TrainOptions(MiningOptions):
    """Train a classifier of senses or readings on labelled instances.

    --ngram, --ratio and --smoothing take several values, such as 3,2. The linear model chooses
    among them by cross-validation. The ensemble scores each on --test, and saves the first.
    """

    labelled: Annotated[Instances, about("Labelled or mined instances.")]
    _: KW_ONLY
    output: Annotated[
        Location | None, about("The folder for the model."), Mark.OPTIONAL_IN_PYTHON
    ] = None
    model: Annotated[
        Literal["linear", "ensemble"], about("Logistic regression, or naive Bayes voters.")
    ] = "linear"
    encoder: Annotated[
        EncoderChoice,
        about("Vectors for the linear model: cloze, from --corpus; bert; or a name or folder."),
    ] = "cloze"
    corpus: Annotated[
        Corpus, about("A store or sources, to mine and to learn cloze features from.")
    ] = ()
    test: Annotated[Instances, about("Labelled instances to score the model on.")] = ()
    overrides: Annotated[
        Location | None, about("A table of phrases whose senses or readings win over the model.")
    ] = None
    builtin: Annotated[
        bool, about("For Mandarin readings, build the linear model on the built-in one.")
    ] = True
    neutral_tones: Annotated[
        bool,
        about("With --no-builtin, CC-CEDICT's neutral tones win over a few labels' full ones."),
    ] = False
    cloze: Annotated[bool, about("Try the corpus's cloze features in the linear model.")] = True
    ngram: Annotated[
        Sweep[Ngram], about("Words in a mining pattern. Default: 3,2, or 3 for the ensemble.")
    ] = ()
    ratio: Annotated[
        Sweep[Ratio],
        about("Mine up to this share of the commonest sense's count; 0 for none. Default: 1."),
    ] = ()
    smoothing: Annotated[
        Sweep[Annotated[float, Field(gt=0)]], about("The ensemble's λ. Default: 0.001.")
    ] = ()
    prior: Annotated[
        Literal["uniform", "empirical"] | None, about("The ensemble's prior. Default: uniform.")
    ] = None
