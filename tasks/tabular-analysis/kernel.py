"""Runs notebook cells. Each line of standard input is a cell, and each line of standard output its result."""

import ast
import base64
import io
import json
import os
import signal
import sys
import tempfile
import traceback

SECONDS, OUTPUT_BYTES, PLOTS, PLOT_BYTES = json.loads(sys.argv[1])
TABLE_ROWS, TABLE_COLUMNS, CELL_LENGTH = 20, 20, 80


class CellTimeout(BaseException):
    """Not an Exception, so that a cell's own `except Exception` cannot swallow it."""


def time_out(*_):
    raise CellTimeout(f"The cell was stopped after {SECONDS} s. Its variables are kept.")


def execute(code, variables):
    """As in Jupyter, the value of a final expression is shown, and % lines such as `%matplotlib inline` are allowed."""
    lines = ["" if line.startswith(("%matplotlib", "%config", "%load_ext")) else line for line in code.split("\n")]
    tree = ast.parse("\n".join(lines), "<cell>")
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "<cell>", "exec"), variables)
    if last:
        value = eval(compile(ast.Expression(last.value), "<cell>", "eval"), variables)
        if value is not None:
            print(repr(value))
        return value


def table_of(value):
    pandas = sys.modules.get("pandas")
    if not pandas or not isinstance(value, pandas.DataFrame):
        return None

    def text(cell):
        whole = f"{round(cell, 6):.15g}" if isinstance(cell, float) and abs(cell) > 1e-4 else str(cell)
        return whole if len(whole) <= CELL_LENGTH else whole[: CELL_LENGTH - 1] + "…"

    corner = value.iloc[:TABLE_ROWS, :TABLE_COLUMNS]
    rows = [[corner.index.name or "", *corner.columns], *corner.itertuples(name=None)]
    return {"rows": [list(map(text, row)) for row in rows], "shape": value.shape, "lines": repr(value).count("\n") + 1}


def describe(error):
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<cell>"]
    place = f"Line {frames[-1].lineno}: " if frames else ""
    return place + "".join(traceback.format_exception_only(type(error), error))[-2000:]


def take_plots():
    pyplot = sys.modules.get("matplotlib.pyplot")
    if not pyplot:
        return []
    plots = []
    try:
        for number in pyplot.get_fignums():
            image = io.BytesIO()
            if len(plots) < PLOTS:
                pyplot.figure(number).savefig(image, format="png", dpi=80)
            if 0 < image.tell() <= PLOT_BYTES:
                plots.append(base64.b64encode(image.getvalue()).decode())
            else:
                print(f"[Figure {number} is left out: a cell may show {PLOTS} plots of {PLOT_BYTES} bytes.]")
    finally:
        pyplot.close("all")
    return plots


def take_output(captured):
    """Leaves zeros behind, which hold the room for the next cell's output even if a cell fills the disk."""
    captured.seek(0)
    written = captured.read(OUTPUT_BYTES + 1).rstrip(b"\0")
    captured.seek(0)
    captured.truncate(captured.write(bytes(OUTPUT_BYTES + 1)))
    captured.seek(0)
    cut = f"\n[Output is cut at {OUTPUT_BYTES} bytes.]\n" if len(written) > OUTPUT_BYTES else ""
    return written[:OUTPUT_BYTES].decode("utf-8", "replace") + cut


def run(code, variables, captured):
    # Through the descriptors, so that the output of C libraries and child processes is caught too.
    os.dup2(captured.fileno(), 1)
    os.dup2(captured.fileno(), 2)
    sys.stdout = sys.stderr = io.TextIOWrapper(io.FileIO(1, "w", closefd=False), "utf-8", "replace", write_through=True)
    plots, table, failure = [], None, ""
    try:
        signal.setitimer(signal.ITIMER_REAL, SECONDS)
        try:
            table = table_of(execute(code, variables))
        finally:
            plots = take_plots()
            signal.setitimer(signal.ITIMER_REAL, 0)
    except BaseException as error:
        signal.setitimer(signal.ITIMER_REAL, 0)
        failure = describe(error)
    output = take_output(captured)
    is_last = table and output.count("\n") >= table["lines"] and not output.endswith("bytes.]\n")
    return {"output": output + failure, "plots": plots, **({"table": table} if is_last and not failure else {})}


def main():
    cells, results = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGALRM, time_out)
    variables = {"__name__": "__main__", "display": print}
    with tempfile.TemporaryFile(buffering=0) as captured:
        take_output(captured)
        for line in cells:
            print(json.dumps(run(json.loads(line), variables, captured)), file=results, flush=True)


main()
