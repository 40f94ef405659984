"""`o2b predict`."""

import json
import sys
import tempfile
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import typer

from ..training.options import ReadOptions
from .learning import learning_command
from .options import Json
from .outputs import print_notes
from .progress import progress_bar


@learning_command
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file written by `o2b train --model`.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Rows, with or without labels; - for standard input.")],
    with_scores: Annotated[bool, typer.Option("--scores", help="Add a tab and the row's score to each label.")] = False,
    as_json: Json = False,
    *,
    reading: ReadOptions,
) -> None:
    """Print one label a line, spelled as in the training file."""
    from ..training.models import model_files
    from ..training.prediction import Prediction
    from ..training.readers.sources import Source

    # The lines wait until the whole file is read, so that a faulty row does not leave half a result behind.
    with tempfile.SpooledTemporaryFile(2**26) as waiting:
        loaded, every_label, every_score = model_files.load(model), list[str](), list[float]()
        lengths: list[int] = []
        with Source(file, reading.encoding) as source, progress_bar() as show:
            source.on_read = partial(show, "Predicting")
            prediction = Prediction(loaded, source, reading)
            for part in prediction.results():
                if as_json:
                    every_label += part.labels
                    every_score += part.scores
                    lengths += part.lengths or []
                else:
                    pairs = zip(part.labels, part.scores, strict=True)
                    lines = [f"{name}\t{score!r}\n" if with_scores else f"{name}\n" for name, score in pairs]
                    for end in accumulate(part.lengths or []):
                        lines[end - 1] += "\n"
                    waiting.write("".join(lines).encode())
        print_notes(*source.notes)
        if as_json:
            result = {"labels": every_label, "scores": every_score, **prediction.metrics.as_json()}
            result |= {"lengths": lengths} if lengths else {}
            print(json.dumps({"rows": prediction.rows, **result, "notes": list(source.notes)}))
            return
        waiting.seek(0)
        while piece := waiting.read(2**20):
            sys.stdout.buffer.write(piece)
        sys.stdout.buffer.flush()
        if prediction.metrics.labelled:
            print(prediction.metrics, file=sys.stderr)
