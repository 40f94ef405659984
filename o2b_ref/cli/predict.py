"""`o2b predict`."""

import json
import sys
import tempfile
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import typer

from ..messages import printable
from . import options as shared
from .progress import progress_bar


def predict(
    context: typer.Context,
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file written by `o2b train --model`.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Rows, with or without labels; - for standard input.")],
    with_scores: Annotated[bool, typer.Option("--scores", help="Add a tab and the row's score to each label.")] = False,
    as_json: shared.Json = False,
    file_format: shared.FormatOption = None,
    encoding: shared.Encoding = None,
    separator: shared.Separator = None,
    decimal: shared.DecimalMark = None,
    header: shared.Header = None,
    skip_rows: shared.SkipRows = 0,
    label_column: shared.LabelColumn = None,
    ignore: shared.Ignore = None,
) -> None:
    """Print one label a line, spelled as in the training file."""
    from ..training.models import model_files
    from ..training.prediction import Prediction
    from ..training.readers.sources import Source

    reading = shared.read_options(context)
    # The lines wait until the whole file is read, so that a faulty row does not leave half a result behind.
    with shared.memory_advice(), tempfile.SpooledTemporaryFile(2**26) as waiting:
        loaded, every_label, every_score = model_files.load(model), list[str](), list[float]()
        lengths: list[int] = []
        with Source(file, encoding) as source, progress_bar() as show:
            source.on_read = lambda done, size: show("Predicting", done, size)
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
        for note in source.notes:
            print(printable(f"note: {note}"), file=sys.stderr)
        if as_json:
            result = {"labels": every_label, "scores": every_score, **prediction.quality.as_json()}
            result |= {"lengths": lengths} if lengths else {}
            print(json.dumps({"rows": prediction.rows, **result, "notes": list(source.notes)}))
            return
        waiting.seek(0)
        while piece := waiting.read(2**20):
            sys.stdout.buffer.write(piece)
        sys.stdout.buffer.flush()
        if prediction.quality.labelled:
            print(prediction.quality, file=sys.stderr)
