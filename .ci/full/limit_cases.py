"""Input that is past each row of docs/limits.md, in the page's order."""

import base64
import gzip
import io
import json
import os
import subprocess
import threading
import zipfile
from typing import Any

from harness import ask, free_ports, wait
from limit_trials import Trials, case

MIB = 1 << 20
TABLE = {"connection": "warehouse", "table": "made"}
REJECT_ALL = {"op": "convert", "column": "a", "to": "integer"}


def text_of(length: int, column: str = "b") -> dict[str, str]:
    return {"op": "formula", "column": column, "expression": f"pad_left('x', {length}, 'x')"}


def window(values: dict[str, str] | None = None, **options: str) -> dict[str, Any]:
    return {"op": "aggregate", "window": {"time": "at", "size": "1m", **options}, "values": values or {"n": "count()"}}


def wide(columns: int, value: Any = 1) -> dict[str, Any]:
    return {f"c{number}": value for number in range(columns)}


def zigzag(number: int) -> bytes:
    number *= 2
    groups = [number >> shift & 0x7F for shift in range(0, max(1, number.bit_length()), 7)]
    return bytes([*(group | 0x80 for group in groups[:-1]), groups[-1]])


def avro_file(field: Any, block: bytes, size: int) -> bytes:
    schema = json.dumps({"type": "record", "name": "R", "fields": [{"name": "a", "type": field}]}).encode()
    header = b"Obj\1" + zigzag(1) + zigzag(11) + b"avro.schema" + zigzag(len(schema)) + schema + b"\0" + bytes(16)
    return header + zigzag(1) + zigzag(size) + block + bytes(16)


def zipped(files: dict[str, str | bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def workbook(rows: str, texts: str = "", ballast: int = 0) -> bytes:
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def links(**targets: str) -> str:
        each = (f'<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{target}"/>' for kind, target in targets.items())
        return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{"".join(each)}</Relationships>'

    types = {"workbook": "sheet.main", "sharedStrings": "sharedStrings", "worksheets/sheet1": "worksheet"}
    parts = (f'<Override PartName="/xl/{part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>' for part, kind in types.items())
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">{"".join(parts)}</Types>',
            "_rels/.rels": links(officeDocument="xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook {main} xmlns:r="{kinds}"><sheets><sheet name="S" sheetId="1" r:id="worksheet"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": links(worksheet="worksheets/sheet1.xml", sharedStrings="sharedStrings.xml"),
            "xl/worksheets/sheet1.xml": f"<worksheet {main}><sheetData>{rows}</sheetData></worksheet>",
            "xl/sharedStrings.xml": f"<sst {main}>{texts}</sst>",
            "xl/media/picture.png": os.urandom(ballast),
        }
    )


@case("A flow's text", "256 KiB")
def flow_text(to: Trials) -> Any:
    return to.publish(description="x" * 300_000)


@case("A flow's monitors", "50 monitors")
def monitors(to: Trials) -> Any:
    return to.publish(monitors=[{"type": "silence", "id": f"m{number}"} for number in range(51)])


@case("Topics that are profiled", "200 topics", slow=True)
def profiled_topics(to: Trials) -> Any:
    for number in range(201):
        to.up.create(f"profiled-{number}", 1)
    answers = [to.api("PUT", f"topics/profiled-{number}/profile") for number in range(201)]
    for number in range(200):
        to.api("DELETE", f"topics/profiled-{number}/profile")
    return answers[-1]


@case("A draft", "256 KiB")
def draft(to: Trials) -> Any:
    return to.api("PUT", "projects/default/drafts/large", {"base": 0, "flow": "x" * 300_000, "extras": {}})


@case("The editor's sample", "'records': 10000, 'whole': False")
def sample(to: Trials) -> Any:
    return to.sheet(to.file("csv", "n\n" + "1\n" * 1_000_000))["sample"]


@case("Nesting", "nested past the limit of 100")
def nested_record(to: Trials) -> Any:
    return to.read(to.file("jsonl", '{"a":1}\n{"a":' + "[" * 100_000 + "]" * 100_000 + "}\n"))


@case("Nesting", "nested past the limit of 100")
def nested_flow(to: Trials) -> Any:
    return to.api("PUT", "flows/deep", "steps: " + "[" * 100_000 + "]" * 100_000)


@case("Nesting", "more than 100 levels")
def nested_expression(to: Trials) -> Any:
    return to.formula("(" * 50_000 + "n" + ")" * 50_000)


@case("Operators in a chain", "more than 300 operators")
def chain(to: Trials) -> Any:
    return to.formula("n" + "+n" * 50_000)


@case("A script", "limit of 1s")
def endless_script(to: Trials) -> Any:
    return to.row({"a": 1}, {"op": "script", "code": "function transform(row) { for (;;); }"})


@case("A script", "limit of 128")
def greedy_script(to: Trials) -> Any:
    code = "function transform(row) { const all = []; for (;;) all.push(new Array(1e6).fill(1)); }"
    return to.row({"a": 1}, {"op": "script", "time": "60s", "code": code})


@case("The steps of a block", "100 steps")
def block(to: Trials) -> Any:
    steps = [{"op": "trim", "column": "a"}] * 101
    return to.api("PUT", "projects/default/blocks/long", json.dumps({"name": "long", "description": "Long.", "technology": "steps", "code": steps}))


@case("A pattern", "10,?000 characters")
def pattern(to: Trials) -> Any:
    return to.row({"a": "x"}, {"op": "extract", "column": "a", "into": "b", "pattern": "((abcdefghijklmnopqrst){30}){30}"})


@case("Text that a function", "16,?777,?216 characters")
def made_text(to: Trials) -> Any:
    return to.formula("pad_left(a, 2000000000, a)")


@case("Each text given to", "5,?000 characters")
def edit_distance(to: Trials) -> Any:
    return to.formula("edit_distance(pad_left(a, 1000000, a), pad_left(a, 999999, a))")


@case("A row of a file", "16 MiB")
def file_row(to: Trials) -> Any:
    return to.run(to.file("jsonl", b'{"a":1}\n{"a":"' + b"x" * (600 * MIB) + b'"}\n'), {"file": "out.jsonl"})


@case("A record of a source topic", "limit is 8388608")
def source_record(to: Trials) -> Any:
    return to.stream([{"a": "x" * (9 * MIB)}])


@case("A record written to a topic", "1048588")
def written_record(to: Trials) -> Any:
    return to.stream([{"a": 1}], steps=[text_of(2 * MIB)])


@case("A row for a table or file sink", "a sink takes 8388608")
def sink_row(to: Trials) -> Any:
    return to.stream([{"a": 1}], steps=[text_of(9 * MIB)], targets=[{"file": "sunk.jsonl"}])


@case("The refused rows of one record", "cannot be replayed")
def refused_rows(to: Trials) -> Any:
    to.database.sql("create table narrow (a bigint check (a < 0), b text)")
    steps = [{"op": "explode", "column": "a"}, text_of(300_000)]
    flow = to.rejecting([{"a": [1, 2, 3]}], steps=steps, targets=[{**TABLE, "table": "narrow"}])
    to.until("all three refusals", lambda: len(to.up.consume(f"refinery.rejects.{flow}", "%o")) >= 3)
    to.api("POST", f"flows/{flow}/rejects/replay")
    answer = to.api("GET", f"flows/{flow}/rejects/groups")
    to.api("DELETE", f"flows/{flow}?force=true")
    return answer


@case("A row at a keyed step", "10420224")
def keyed_row(to: Trials) -> Any:
    return to.stream([{"a": 1}], steps=[text_of(11 * MIB), {"op": "deduplicate", "column": "a", "within": "1h"}])


@case("The matches of one row", "limit of 100,?000")
def matches(to: Trials) -> Any:
    return to.row({"a": "x"}, {"op": "join", "dataset": to.dataset("a,b\n" + "x,1\n" * 100_001), "keys": {"a": "a"}})


@case("Comparing spellings", "limit of 1,000,000")
def spellings(to: Trials) -> Any:
    dataset = to.dataset("a,b\n" + "".join(f"w{number},1\n" for number in range(1_000_001)))
    return to.row({"a": "x"}, {"op": "join", "dataset": dataset, "keys": {"a": "a"}, "nearest": 1})


@case("Columns that a table is made with", "1,000 columns")
def table_columns(to: Trials) -> Any:
    return to.run(to.file("jsonl", json.dumps(wide(1001))), TABLE)


@case("New columns that one row brings", "limit of 100 new columns")
def stray_columns(to: Trials) -> Any:
    return to.run(to.file("jsonl", '{"a":1}\n' * 2 + json.dumps(wide(101))), {**TABLE, "table": "strays"})


@case("A row written to a table", "256 MiB|268,?435,?456")
def table_row(to: Trials) -> Any:
    copies = [{"op": "copy", "column": "b", "into": f"b{number}"} for number in range(18)]
    return to.run(to.file("jsonl", '{"a":1}'), TABLE, text_of(15 * MIB), *copies)


@case("The name of a table or column", "too long for the database")
def table_name(to: Trials) -> Any:
    return to.run(to.file("jsonl", '{"a":1}'), {**TABLE, "table": "t" * 64})


@case("A table made on MariaDB", "760")
def mariadb_key(to: Trials) -> Any:
    folder, port = to.workspace / "mariadb", free_ports(1)[0]
    (folder / "shop").mkdir(parents=True)
    options = [f"--datadir={folder}", f"--socket={folder}/socket", f"--port={port}", "--bind-address=127.0.0.1", "--skip-grant-tables"]
    server = subprocess.Popen(["/usr/sbin/mariadbd", "--no-defaults", *options, *(["--user=root"] if os.geteuid() == 0 else [])], stderr=subprocess.DEVNULL)
    try:
        wait("MariaDB", (folder / "socket").exists, to.patience)
        url = f"jdbc:mariadb://127.0.0.1:{port}/shop?user=root"
        return to.run(to.file("jsonl", json.dumps({"a": "x" * 800})), {**TABLE, "mode": "upsert", "keys": ["a"]}, REFINERY_CONNECTION_WAREHOUSE=url)
    finally:
        server.terminate()
        server.wait()


@case("Waiting for a lock", "lock timeout", slow=True)
def lock(to: Trials) -> Any:
    to.database.sql("create table locked (a bigint)")
    holder = threading.Thread(target=to.database.sql, args=["begin; lock table locked; select pg_sleep(330); commit"])
    holder.start()
    answer = to.run(to.file("jsonl", '{"a":1}'), {**TABLE, "table": "locked", "mode": "recreate"})
    holder.join()
    return answer


@case("Columns in a row", "limit of 10,?000")
def columns(to: Trials) -> Any:
    return to.read(to.file("jsonl", '{"a":1}\n' + json.dumps(wide(50_000)) + "\n"))


@case("A block of an Avro file", "256 MiB")
def avro_block(to: Trials) -> Any:
    file = to.file("avro", avro_file("long", b"\0", 900 * MIB))
    os.truncate(file, 1000 * MIB)
    return to.read(file)


@case("What a gzip file", "200 times its size")
def gzip_bomb(to: Trials) -> Any:
    return to.run(to.file("csv.gz", gzip.compress(b"1\n" * (8 * MIB)) * 640), {"file": "out.jsonl"})


@case("What a workbook unpacks", "200 times its size")
def workbook_bomb(to: Trials) -> Any:
    return to.read(to.file("xlsx", workbook("<row><c><v>1</v></c></row>" * 4_000_000)))


@case("A workbook's table of texts", "128 MiB")
def workbook_texts(to: Trials) -> Any:
    texts = f"<si><t>{'x' * 1000}</t></si>" * 140_000
    return to.read(to.file("xlsx", workbook('<row r="1"><c r="A1" t="s"><v>139999</v></c></row>', texts, ballast=MIB)))


@case("A sheet that is written", "32,?767")
def sheet_cell(to: Trials) -> Any:
    return to.run(to.file("jsonl", '{"a":1}'), {"file": "out.xlsx"}, text_of(40_000))


@case("A sheet that is written", "1,?048,?57[56]")
def sheet_rows(to: Trials) -> Any:
    return to.run(to.file("csv", "n\n" + "1\n" * 1_100_000), {"file": "out.xlsx"})


@case("A title or a footer", "cells")
def title(to: Trials) -> Any:
    return to.read(to.file("csv", "A report\n" * 400 + "a,b,c\n" + "1,2,3\n" * 500))


@case("Rows that `explode`", "limit is 100,?000 rows")
def explode(to: Trials) -> Any:
    return to.row({"a": [1] * 100_001}, {"op": "explode", "column": "a"})


@case("A name that `flatten`", "1,?000 characters")
def flatten(to: Trials) -> Any:
    return to.row({"a": {"k" * 600: {"k" * 600: 1}}}, {"op": "flatten", "column": "a"})


@case("An example to", "longer than 300 characters")
def example(to: Trials) -> Any:
    return to.command("learn", to.file("csv", "a,b\nx," + "x" * 301 + "\n"), "--column", "b")


@case("The width of `pad`", "to 10,?000")
def pad(to: Trials) -> Any:
    return to.row({"a": "x"}, {"op": "pad", "column": "a", "width": 2_000_000_000})


@case("A JSONPath", "500 characters")
def long_path(to: Trials) -> Any:
    return to.row({"a": {}}, {"op": "extract_json", "column": "a", "into": "b", "path": "$" + ".a" * 300})


@case("A JSONPath", "10,?000,?000 steps")
def costly_path(to: Trials) -> Any:
    return to.row({"a": json.loads("[" * 90 + "]" * 90)}, {"op": "extract_json", "column": "a", "into": "b", "path": "$" + "..*" * 10})


@case("A JSONPath", "10,?000,?000 steps")
def path_through_a_long_name(to: Trials) -> Any:
    return to.row({"a": {"k" * 400_000: [[]] * 100_000}}, {"op": "extract_json", "column": "a", "into": "b", "path": "$..x"})


@case("The `offset` of `lag`", "to 1,?000")
def lag(to: Trials) -> Any:
    return to.row({"a": 1}, {"op": "lag", "column": "a", "offset": 1001})


@case("A `dplyr` step", "more than 300")
def verbs(to: Trials) -> Any:
    return to.row({"a": 1}, {"op": "dplyr", "code": " %>% ".join(["filter(a > 0)"] * 5000)})


@case("A `dplyr` step", "more than 200 times")
def passes(to: Trials) -> Any:
    return to.row({"a": 1}, {"op": "dplyr", "code": " %>% ".join(["mutate(a = a - mean(a))"] * 250)})


@case("Hopping windows", "limit of 1,?000")
def hopping(to: Trials) -> Any:
    return to.publish(steps=[window(size="1d", every="1s")])


@case("How long a window", "100,?000 days")
def long_window(to: Trials) -> Any:
    return to.publish(steps=[window(size="100001d")])


@case("A row's time at a window", "60 minutes")
def future_row(to: Trials) -> Any:
    return to.stream([{"at": "2999-01-01T00:00:00Z"}], steps=[window()])


@case("What a step remembers", "1 MiB")
def key_state(to: Trials) -> Any:
    return to.stream([{"a": 1}], steps=[text_of(2 * MIB), {"op": "lag", "column": "b"}, {"op": "drop", "column": "b"}])


@case("The values that one window", "8 MiB")
def window_values(to: Trials) -> Any:
    """The last row closes the window, whose own row is rejected but is in no count."""
    rows = [{"at": "2020-01-01T00:00:00Z"}] * 100 + [{"at": "2021-01-01T00:00:00Z"}]
    flow = to.rejecting(rows, 0, steps=[text_of(100_000), window({"all": "list(b)"})])
    return to.until("a reject", lambda: to.api("GET", f"flows/{flow}/rejects/groups").get("groups"))


@case("The aggregate `list`", "limit is 1,?000,?000")
def long_list(to: Trials) -> Any:
    return to.run(to.file("csv", "n\n" + "1\n" * 1_000_001), {"file": "out.jsonl"}, {"op": "aggregate", "values": {"all": "list(n)"}})


@case("A number", "limit of 1,?000.*limit of 9,?999")
def number(to: Trials) -> Any:
    return to.read(to.file("jsonl", '{"a":1}\n{"a":' + "1" * 100_000 + '}\n{"a":1e999999999}\n'))


@case("The name of a flow", "up to 100 letters")
def name(to: Trials) -> Any:
    return to.publish("n" * 101)


@case("A file loaded into", "1 GiB")
def upload(to: Trials) -> Any:
    file = to.file("csv", "a\n")
    os.truncate(file, 1025 * MIB)
    return to.api("PUT", "datasets/large?file=large.csv", file)


@case("A project that is imported", "5,?000 files")
def project(to: Trials) -> Any:
    return to.api("POST", "projects", zipped({f"flows/{number}.yaml": "" for number in range(5001)}))


@case("What `connection browse`", r"\(10000, True\)")
def browse(to: Trials) -> Any:
    (to.workspace / "crowded").mkdir()
    for number in range(10_001):
        (to.workspace / "crowded" / str(number)).touch()
    to.api("PUT", "projects/default/connections/crowded", "url: file:crowded")
    listing = to.api("GET", "projects/default/connections/crowded/browse")
    return len(listing["items"]), listing["truncated"]


@case("The text of a job", "256 KiB")
def job_text(to: Trials) -> Any:
    return to.api("PUT", "projects/default/jobs/large", json.dumps({"name": "large", "description": "x" * 300_000}))


@case("A profile", "at most 1,000")
def profile(to: Trials) -> Any:
    said = to.command("profile", to.file("jsonl", json.dumps(wide(5000))))
    return [line for line in said.splitlines() if not line.startswith("c")]


@case("Runs kept of one job", r"\(50, 3\)", slow=True)
def runs_kept(to: Trials) -> Any:
    runs = to.job(to.file("csv", "a\n1\n"))
    for _ in range(52):
        run = f"{runs}/{to.api('POST', runs)['number']}"
        to.api("POST", f"{run}/cancel")
        to.ended(run)
    kept = to.api("GET", runs)
    return len(kept), kept[0]["number"]


@case("The log of one run", "the log is full")
def run_log(to: Trials) -> Any:
    """The log names each file that is written."""
    runs = to.job(to.file("csv", "a\n1\n"), files=[f"{number:0200}.csv" for number in range(200)])
    to.api("POST", runs)
    to.ended(f"{runs}/1")
    return to.api("GET", f"{runs}/1/log")[-2:]


@case("The rejects of one run", "1 GiB", slow=True)
def run_rejects(to: Trials) -> Any:
    file = to.file("jsonl", "")
    with file.open("ab") as lines:
        for _ in range(11_000):
            lines.write(b'{"a":"x","b":"' + base64.b64encode(os.urandom(100_000)) + b'"}\n')
    runs = to.job(file, REJECT_ALL)
    to.api("POST", runs)
    return to.ended(f"{runs}/1")["error"]


@case("Values in an Avro record", "more values than the limit")
def avro_values(to: Trials) -> Any:
    nulls = zigzag(2_000_000_000) + b"\0"
    return to.read(to.file("avro", avro_file({"type": "array", "items": "null"}, nulls, len(nulls))))


@case("Versions up to which", "500 versions")
def schema_versions(to: Trials) -> Any:
    for version in range(500):
        schema = {"type": "record", "name": "R", "doc": str(version), "fields": [{"name": "a", "type": "long"}]}
        ask(f"http://127.0.0.1:{to.up.ports[2]}/subjects/grown-value/versions", "POST", {"schema": json.dumps(schema)})
    to.publish("growing", targets=[{"topic": "grown", "format": "avro", "on_new_column": "add"}])
    to.send("growing", [{"a": 1, "b": 2}])
    return to.until("a reject", lambda: to.api("GET", "flows/growing/rejects/groups").get("groups"))


@case("A request to the local schema registry", "4 MiB")
def registry_request(to: Trials) -> Any:
    return ask(f"http://127.0.0.1:{to.up.ports[2]}/subjects/large/versions", "POST", {"schema": "x" * (4 * MIB)})


@case("A reject's reason", "^200[01]$")
def reason(to: Trials) -> Any:
    return len(to.stream([{"a": 1}], steps=[{"op": "assert", "that": "a > 1", "message": "x" * 50_000}])[0])


@case("Groups of rejects", r"\(10000, 500\)")
def groups(to: Trials) -> Any:
    flow = to.rejecting([{"a": f"no. {number}"} for number in range(10_500)], 10_500, steps=[REJECT_ALL])
    found = to.api("GET", f"flows/{flow}/rejects/groups")
    return len(found["groups"]), found["ungrouped"]


@case("A file for `replay --from`", "64 MiB")
def corrections(to: Trials) -> Any:
    flow = to.rejecting([{"a": "x"}], steps=[REJECT_ALL])
    return to.command("replay", flow, "--from", to.file("jsonl", b"\n" * (600 * MIB)))


@case("What `diff` tries", "to 100,?000")
def diff(to: Trials) -> Any:
    to.publish("compared")
    return to.api("POST", "flows/compared/diff?records=100001", "name: compared")


@case("Flows listed as failed", "^100$")
def refused_flows(to: Trials) -> Any:
    for number in range(105):
        to.publish(f"refused-{number}", steps=[{"op": "unknown"}])
    return sum(flow["version"] is None for flow in to.api("GET", "flows"))


@case("Problems reported", "^20$")
def problems(to: Trials) -> Any:
    return len(to.publish(steps=[{"op": "pad", "column": "a", "width": 0}] * 1000)["problems"])
