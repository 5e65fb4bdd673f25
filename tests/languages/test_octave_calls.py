"""Octave code as students write it, called in a real, confined octave-cli."""

import shutil
import sys
from contextlib import contextmanager

import classroom
import numpy as np
import pytest
from classroom import needs_octave

from grader.errors import GraderError, InputError
from grader.languages.adapter import Rules
from grader.languages.file_selection import select_files
from grader.languages.known import LANGUAGES
from grader.languages.octave import runner
from grader.languages.sources import Function
from grader.results import Status
from grader.sandbox.launch import Limits
from grader.scoring.student import Student
from grader.scripts.steps import Call
from grader.values import wire

OCTAVE = LANGUAGES["octave"]
GIVEN = {"octave": "function y = given(x)\n  y = 100 + x;\nend\n"}


def asked(names, **more):
    return [Function(name=name, parameters=["x"], **more) for name in names.split()]


@pytest.fixture(scope="module")
def sandbox():
    return classroom.sandbox()


@contextmanager
def student(sandbox, files, functions):
    """Yields a way to call the hand-in: ask("f", 1.0) gives the Reply."""
    files = {path: t if isinstance(t, bytes) else t.encode() for path, t in files.items()}
    program = select_files(files, "hw", functions)
    rules = Rules({f.name: f for f in functions}, ["numpy"], Limits(call_seconds=2))
    with Student(program, rules, sandbox) as running:
        yield lambda name, *arguments: running.ask(Call(name, wire.encode(list(arguments))))


def returned(reply):
    assert not reply.failure, reply.message
    return reply.value.tolist() if isinstance(reply.value, np.ndarray) else reply.value


@pytest.fixture(scope="module")
def evaluate(sandbox):
    """The reply of a function that evaluates some code, which sees x and sets y."""
    if not shutil.which("octave-cli"):
        pytest.skip("Octave is not installed")
    # Stand-ins are written for the names that the code mentions.
    mentions = "% clc clear close disp exit fclose figure fprintf hist hold input keyboard legend"
    mentions += " more pause pkg plot print printf quit saveas set xlim"
    files = {"f.m": f"function y = f(code, x)\n  eval([code ';']);\n  {mentions}\nend\n"}
    with student(sandbox, files, [Function(name="f", parameters=["code", "x"])]) as ask:
        yield lambda code, x=0: ask("f", code, x)


# Values


@pytest.mark.parametrize(
    ("value", "literal"),
    [
        (3, "3"),
        (0.1, "0.1"),
        (True, "true"),
        (np.array([1.0, -np.inf, np.nan]), "[1; -Inf; NaN]"),
        (np.array([True, False]), "[true; false]"),
        ([100, 130], "[100; 130]"),
        (np.arange(6.0).reshape(2, 3), "[0, 1, 2; 3, 4, 5]"),
        (np.array([[1e-300, 2.5]]), "[1e-300, 2.5]"),
        (np.arange(4.0).reshape(1, 2, 2), "cat(3, [0, 2], [1, 3])"),
        (np.zeros((0, 3)), "zeros(0, 3)"),
        (np.array([]), "zeros(0, 1)"),
        (np.array([1 + 2j, 3]), "[complex(1, 2); complex(3, 0)]"),
        ("it's", "'it''s'"),
        ("a\nb", r'"\141\012\142"'),
        (["café", "%"], "{'café'; '%'}"),
        ((1, "a"), "{1, 'a'}"),
        ({"words": ["a"], "k": 2}, "struct('words', {{'a'}}, 'k', {2})"),
    ],
)
def test_an_argument_is_what_its_shown_code_gives(evaluate, value, literal):
    assert OCTAVE.syntax.show(value) == literal
    code = f"z = {literal}; y = isequaln(x, z) && strcmp(class(x), class(z))"
    assert returned(evaluate(code, value)) == [[True]]


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("[1 2; 3 4]", [[1, 2], [3, 4]]),
        ("-0.5", [[-0.5]]),
        ("1 < 2", [[True]]),
        ("1:3", [[1, 2, 3]]),
        ("eye(2)", [[1, 0], [0, 1]]),
        ("sparse([0 2])", [[0, 2]]),
        ("sparse([0 2]) > 1", [[False, True]]),
        ("uint8([1 255])", [[1, 255]]),
        ("single(0.5)", [[0.5]]),
        ("sqrt(-4)", [[2j]]),
        ("cat(3, [1 2], [3 4])", [[[1, 3], [2, 4]]]),
        ("[]", []),
        ("'café'", "café"),
        ("char('a', 'long')", ["a", "long"]),
        ("char('a', 'long')(1, :)", "a"),
        ("{'a', 'b'}", ["a", "b"]),
        ("{'a', 'b'; 'c', ''}", [["a", "b"], ["c", ""]]),
        ("{'café', \"tea \", 'a'(1:0)}", ["café", "tea", ""]),
        ("{'a', 'bc'; 'def', 'g'}", [["a", "bc"], ["def", "g"]]),
        ("{'a', ['bc'; 'de']}", ["a", ["bc", "de"]]),
        ("{}", []),
        ("struct('word', 'a')", {"word": "a"}),
        ("@sin", wire.Opaque("function_handle")),
    ],
)
def test_results_convert_by_value(evaluate, code, value):
    assert returned(evaluate(f"y = {code}")) == value


@needs_octave
def test_each_call_of_a_batch_gets_its_own_arguments_and_its_own_blame(sandbox):
    code = """function y = f(varargin)
          if isequal(varargin, {-1}), builtin('exit', 4); end
          y = strjoin(cellfun(@(x) [class(x) mat2str(size(x))], varargin, 'UniformOutput', false));
        end"""
    arguments = [[np.ones((2, 3)), 1], [], ["ab", [1, 2]], [np.ones((0, 2)), np.ones((2, 1, 3))]]
    calls = [Call("f", wire.encode(each)) for each in [*arguments, [True], [-1], [2]]]
    program = select_files({"f.m": code.encode()}, "hw", functions := asked("f"))
    with Student(program, Rules({"f": functions[0]}, [], Limits()), sandbox) as running:
        running.prefetch(calls)
    *answered, last = running.replies.values()
    assert [returned(reply) for reply in answered] == [
        "double[2 3] double[1 1]",
        "",
        "char[1 2] double[2 1]",
        "double[0 2] double[2 1 3]",
        "logical[1 1]",
    ]
    assert "exit status 4" in last.message


def test_a_deep_cell_is_cut_off(evaluate):
    value = returned(evaluate("y = 1; for i = 1:100, y = {y}; end"))
    assert "Opaque" in repr(value)


@needs_octave
def test_several_outputs_may_come_in_any_form(sandbox):
    code = """1;
        function [a, b] = two(x), a = 1; b = 2; end
        function [a, b, c] = three(x), a = 1; b = 2; end
        function varargout = any_number(x), varargout = {1, 2}; end
        function both = vector(x), both = [1, 2]; end
        function both = in_cell(x), both = {1, 2}; end
        function [a, b] = unset(x), a = 1; end
        function none(x), disp(7); end"""
    right = "two three any_number vector in_cell"
    with student(sandbox, {"hw.m": code}, asked(f"{right} unset none", outputs=2)) as ask:
        for name in right.split():
            assert np.ravel(returned(ask(name, 0))).tolist() == [1, 2]
        assert "b has not been given a value" in ask("unset", 0).message
        assert (ask("none", 0).value, ask("none", 0).printed) == (None, "7\n")


# Habits and accidents


@pytest.mark.parametrize(
    "habit",
    [
        "z = ones(2000)\n z",
        "warning('on', 'all'); warning('careful'); inv(0); fprintf(2, 'oh');",
        "for i = 1:100, disp(ones(100)); printf('%d', i); end",
        "h = figure; plot(1:3); hold on; legend('a'); set(h, 'a', 1); hist(1:3); xlim()(2);",
        "print -dpng a.png; saveas(1, 'a.png'); close all; clc; pause; pause(60);",
        "clear all; clear; clear -all",
        "more off; format long; pkg load statistics",
        "file = fopen('log.txt', 'w'); fclose all; assert(isempty(fopen(file)));",
        "file = fopen('a.txt', 'w'); fprintf(file, '1'); fclose(file); assert(load('a.txt'), 1);",
        "z = 1; clear z; assert(! exist('z')); assert(hist([1 1 2], 1:2), [2 1]);",
        "fread(stdin); fwrite(stdout, 'noise'); fflush(stdout); cd ..",
    ],
)
def test_habits_cost_nothing(evaluate, habit):
    assert returned(evaluate(f"{habit}\n y = x + 1", 1)) == [[2]]


def test_only_the_start_of_what_is_printed_is_kept(evaluate):
    printed = evaluate("for i = 1:1000, fprintf('line %d\\n', i); end; y = 1").printed
    assert printed.startswith("line 1\nline 2\n") and len(printed) < 1000


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("y = input('n? ')", "input has nobody to answer it"),
        ("keyboard", "keyboard has nobody to answer it"),
        ("exit(0)", "It called exit"),
        ("y = f(code, x)", "recursion never ends"),
        ("z = 1", "output y has not been given a value"),
        ("error('Student:id', 'caf\\351')", "error: caf"),
    ],
)
def test_accidents_are_named(evaluate, code, words):
    reply = evaluate(code)
    assert reply.failure is Status.RAISED and words in reply.message
    assert "mlgrader" not in reply.message and "near line" not in reply.message


@needs_octave
def test_a_fatal_accident_costs_one_function(sandbox):
    code = """1;
        function y = hog(x), y = ones(1e8); end
        function y = endless(x), while true, end, end
        function y = leaves(x), builtin('exit', 4); end
        function y = fine(x), y = x; end"""
    with student(sandbox, {"hw.m": code}, asked("hog endless leaves fine")) as ask:
        assert ask("hog", 1).failure is Status.OUT_OF_MEMORY
        assert ask("endless", 1).failure is Status.OUT_OF_TIME
        assert "exit status 4" in ask("leaves", 1).message
        assert returned(ask("fine", 1)) == [[1]]


@needs_octave
def test_errors_show_the_students_own_lines(sandbox):
    files = {
        "hw/outer.m": "% notes\n\nfunction y = outer(x)\n  y = inner(x);\n\n"
        "function y = inner(x)\n  y = mean(x, 'a', 'b', 'c');\n",
        "hw/broken.m": "function y = broken(x)\n  % a slip\n  y = (x + ;\nend\n",
        "hw/open.m": "function y = open(x)\n  if x\n    for i = 1:2\n  y = 1;\nend\n",
        "hw/user.m": "function y = user(x)\n  y = broken(x);\nend\n",
        "hw/few.m": "function y = few()\n  y = 1;\nend\n",
        "hw/many.m": "function y = many(x, z)\n  y = x + z;\nend\n",
        "hw/optional.m": "function y = optional(x, z)\n  y = x;\nend\n",
    }
    with student(sandbox, files, asked("outer broken open user few many optional")) as ask:
        assert ask("outer", 1).message.startswith(
            "hw/outer.m, line 4\n    y = inner(x);\n"
            "hw/outer.m, line 7\n    y = mean(x, 'a', 'b', 'c');\nerror: "
        )
        slip = "hw/broken.m, line 3\n    y = (x + ;\nparse error: syntax error"
        assert ask("broken", 1).message == slip
        assert ask("user", 1).message == f"hw/user.m, line 2\n    y = broken(x);\n{slip}"
        assert "has no `end`" in ask("open", 1).message
        assert ask("few", 1).message == "few is called with 1 argument, (x), but yours takes ()."
        assert ask("many", 1).message.endswith("but yours takes (x, z).")
        assert returned(ask("optional", 1)) == [[1]]


# Files


@needs_octave
def test_files_as_students_save_them(sandbox):
    text = "% café\nfunction y = {0}(x)\n  y = x + ...\n    1;\nend\n"
    files = {
        "crlf.m": text.format("crlf").replace("\n", "\r\n"),
        "cr.m": text.format("cr").replace("\n", "\r"),
        "bom.m": text.format("bom").encode("utf-8-sig"),
        "latin.m": text.format("latin").encode("latin-1"),
        "wide.m": text.format("wide").encode("utf-16"),
        "upper.M": text.format("upper"),
        "renamed.m": text.format("something_else"),
        "copied (1).m": text.format("copied"),
        "tidied.m": "clear all; clc\n" + text.format("tidied") + "tidied(load('absent'))\n",
        "pasted.m": "function y = crlf(x)\n  y = crlf(x);\nend\n",
    }
    names = "crlf cr bom latin wide upper renamed copied tidied pasted"
    with student(sandbox, files, asked(names)) as ask:
        assert [returned(ask(name, 1)) for name in names.split()] == [[[2]]] * len(files)


@needs_octave
def test_one_script_with_leftovers(sandbox):
    code = """1;
        load HW2Data.mat
        global offset
        offset = 10;
        while true, end
        function y = first(x)
          global offset
          y = helper(x) + offset;
        end
        first(XTrain
        function y = slip(x)
          if x, y = 1; end end
        end
        function y = helper(x), y = 2 * x; endfunction
        function y = second(x)
          y = feval('first', x) + given(0);
        end
        exit"""
    functions = asked("first slip second") + asked("given", provided=GIVEN)
    with student(sandbox, {"hw.m": code}, functions) as ask:
        assert returned(ask("first", 1)) == [[12]]
        assert returned(ask("second", 1)) == [[112]]
        assert ask("slip", 1).message.startswith("hw.m, line 13\n")


@needs_octave
def test_each_function_finds_the_helper_that_it_would_at_home(sandbox):
    def calling(name, body):
        return f"function y = {name}(x)\n  y = {body};\nend\n"

    files = {
        "a.m": calling("a", "helper(x)") + calling("helper", "1"),
        "b.m": calling("b", "helper(x) + given(x)") + calling("given", "0"),
        "c.m": calling("c", "helper(x) + a(x) + given(x) + sum([x, x])"),
        "d.m": "function y = d(x)\n  constants;\n  y = k;\nend\n",
        "constants.m": "clear all\nk = 7; disp(k)\n",
        "helper.m": calling("helper", "2"),
        "given.m": "function y = given(x)\n  % your code here\nend\n",
        "other/e.m": calling("e", "helper(x)"),
        "other/helper.m": calling("helper", "3"),
        "old/a.m": calling("a", "-1"),
        "old/sum.m": calling("sum", "-1"),
    }
    functions = asked("a b c d e") + asked("given", provided=GIVEN)
    with student(sandbox, files, functions) as ask:
        assert [returned(ask(name, 5))[0][0] for name in "abcde"] == [1, 2, 118, 7, 3]


@needs_octave
def test_shadowing_octave_breaks_neither_the_driver_nor_the_library(sandbox):
    names = "sum size numel fwrite fread eval double isempty exist".split()  # noqa: SIM905
    files = {f"{name}.m": f"function y = {name}(varargin)\n  y = -1;\nend\n" for name in names}
    files["max.m"] = "disp('a script that tries things')\n"
    calls = " + ".join(f"{name}(x)" for name in names)
    files["f.m"] = f"function y = f(x)\n  y = [{calls}, mean(x), max(x)];\nend\n"
    with student(sandbox, files, asked("f size")) as ask:
        assert returned(ask("f", np.array([1.0, 3.0]))) == [[-9, 2, 3]]
        assert returned(ask("size", 1)) == [[-1]]


@needs_octave
def test_data_beside_the_code_and_python_beside_both(sandbox):
    files = {
        "hw/f.m": "function y = f(x)\n  y = load('table.txt');\nend\n",
        "hw/table.txt": "4\n",
        "hw/g.py": "def g(x):\n    return 5\n",
    }
    with student(sandbox, files, asked("f g")) as ask:
        assert (returned(ask("f", 0)), returned(ask("g", 0))) == ([[4]], 5)


# The sandbox and the installation


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
def test_octave_is_confined(evaluate, tmp_path):
    (tmp_path / "secret").write_text("answers")
    assert returned(evaluate("y = fopen(x)", str(tmp_path / "secret"))) == [[-1]]
    assert returned(evaluate("y = fopen(x, 'w')", str(tmp_path / "new"))) == [[-1]]
    assert returned(evaluate("[y, why] = builtin('fork')")) == [[-1]]


@needs_octave
def test_unconfined_and_with_the_same_random_numbers(sandbox):
    files = {"f.m": "function y = f(x)\n  y = rand() + randn()\nend\n"}
    with student(classroom.sandbox(confined=False), files, asked("f")) as ask:
        first = returned(ask("f", 0))
    with student(sandbox, files, asked("f")) as ask:
        assert returned(ask("f", 0)) == first


def test_only_octave_needs_octave(sandbox, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    files = {"f.py": "def f(x):\n    return 1\n", "g.m": "function y = g(x)\n  y = 1;\nend\n"}
    with student(sandbox, files, asked("f g")) as ask:
        assert returned(ask("f", 0)) == 1
        with pytest.raises(InputError, match="apt-get install octave"):
            ask("g", 0)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_a_broken_octave_is_the_graders_failure(tmp_path, monkeypatch):
    (tmp_path / "octave-cli").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "octave-cli").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    files = {"f.m": "function y = f(x)\n  y = 1;\nend\n"}
    with (
        student(classroom.sandbox(confined=False), files, asked("f")) as ask,
        pytest.raises(GraderError, match="Octave did not start"),
    ):
        ask("f", 0)


# Runs Octave behind pipes that behave as those of Windows do in text mode.
TEXT_MODE = """#!{python}
import os, subprocess, sys, threading
octave = subprocess.Popen([{octave!r}, *sys.argv[1:]], stdin=-1, stdout=-1, bufsize=0)
def answer():
    while part := octave.stdout.read(2**16):
        os.write(1, part.replace(b"\\n", b"\\r\\n"))
threading.Thread(target=answer, daemon=True).start()
while (part := os.read(0, 2**16)) and b"\\x1a" not in part:
    octave.stdin.write(part.replace(b"\\r\\n", b"\\n"))
"""


@needs_octave
@pytest.mark.skipif(sys.platform == "win32", reason="the imitation is a script")
@pytest.mark.parametrize("in_letters", [True, False])
def test_letters_carry_every_byte_through_pipes_in_text_mode(tmp_path, monkeypatch, in_letters):
    script = TEXT_MODE.format(python=sys.executable, octave=shutil.which("octave-cli"))
    (tmp_path / "octave-cli").write_text(script)
    (tmp_path / "octave-cli").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(runner, "IN_LETTERS", in_letters)
    x = np.frombuffer(bytes(range(256)) + b"\r\n" * 4)
    files = {"f.m": "function y = f(x)\n  y = x;\nend\n"}
    with student(classroom.sandbox(confined=False), files, asked("f")) as ask:
        reply = ask("f", x)
        assert (not reply.failure and reply.value.tobytes() == x.tobytes()) == in_letters
        assert returned(ask("f", "é")) == "é" if in_letters else reply.failure is Status.CRASHED
