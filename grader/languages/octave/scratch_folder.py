"""The scratch folder of an Octave worker.

Octave finds a function by its file's name. So whatever shape the hand-in has, each chosen function
is written to a file of its own name, and nothing that was passed over is written at all.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from importlib import resources
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.edits.tree import Block
from grader.languages.octave import reading
from grader.languages.octave.reading import Excerpt, Routine, outline
from grader.languages.octave.tokens import statements
from grader.languages.sources import Function, Program, Source, stem

_ALIAS = "function varargout = {0}(varargin)\n[varargout{{1:nargout}}] = {1}(varargin{{:}});\nend\n"

# A file in stand_ins/ -> the functions that it replaces, for the student's code alone.
_STAND_INS = {
    "nothing": """
        addpath addpoints allchild ancestor animatedline annotation axes beep box boxplot camlight
        camlookat camorbit campos camroll camtarget camup camva camzoom cla clabel clc clf close
        colorbar comet comet3 compass copyobj datetick dbclear dbstop diary drawnow errordlg
        exportgraphics ezcontour ezcontourf ezmesh ezmeshc ezplot ezplot3 ezpolar ezsurf ezsurfc
        fcontour feather fill fill3 fimplicit findall findobj fmesh fsurf gca gco gplot
        graphics_toolkit grid gscatter gtext heatmap helpdlg hggroup hgsave histogram hold image
        imagesc imshow ishold legend light lightangle lighting linkaxes linkprop loglogerr material
        mesh meshc meshz more movegui movie msgbox newplot nexttile orient pan pareto patch pause
        pcolor pie3 pkg plotmatrix polar polarplot print quiver quiver3 rectangle refresh
        refreshdata ribbon rmpath rotate3d rticks saveas savefig scatter scatter3 semilogxerr
        semilogyerr sgtitle shading shg slice spy stem3 streamline streamribbon streamtube subplot
        subtitle suptitle surf surface surfc surfl tetramesh thetaticks tiledlayout trimesh triplot
        trisurf uicontrol uimenu uipanel uiwait view waitbar waitforbuttonpress warndlg waterfall
        whitebg xline xtickangle yline ytickangle yyaxis zoom ztickangle
    """,
    "label": "title xlabel ylabel zlabel",
    "series": """
        area bar barh errorbar fplot line loglog pie plot plot3 plotyy semilogx semilogy stairs stem
        text
    """,
    "setting": """
        axis caxis clim colormap daspect pbaspect xlim xticklabels xticks ylim yticklabels yticks
        zlim zticklabels zticks
    """,
    "computing": "cylinder ellipsoid freqz hist peaks periodogram rose sombrero sphere voronoi",
    "contours": "contour contour3 contourf",
    "figure": "figure gcf",
    **{name: name for name in ("clear", "delete", "fclose", "get", "getframe", "set")},
    "printing": "disp display fdisp fprintf fputs printf puts",
    "asking": "input kbhit keyboard menu yes_or_no",
    "leaving": "exit quit",
    "forbidden": "dos exec fork perl popen popen2 python system unix urlread urlwrite webread",
    "reseeding": "rand rande randg randn randp rng",
}


class PlacedLines(NamedTuple):
    """Lines of a written file, and where they came from."""

    source: Source | None  # None for a provided function
    excerpt: Excerpt
    routine: Routine | None = None


class ScratchFolder:
    def __init__(
        self, program: Program, functions: Mapping[str, Function], substituted: Collection[str] = ()
    ) -> None:
        sources = {path: s for path, s in program.sources.items() if s.language == "octave"}
        # A function keeps the student's letter case, since the other may be one of Octave's own.
        self._spellings = spellings = program.spellings
        defined_in = {spellings.get(n, n): p for n, p in program.defined_in.items() if p in sources}
        substituted = {spellings.get(name, name) for name in substituted}
        aliases = {w: stem(p) for w, p in program.aliases.items() if p in sources and w != stem(p)}
        aliases |= {name: theirs for name, theirs in spellings.items() if theirs in defined_in}
        folders = Counter(map(posixpath.dirname, defined_in.values()))
        self._asked, self._substituted = {*functions, *defined_in}, substituted
        self._routines = {
            path: reading.routines(path, outline(s.text)) for path, s in sources.items()
        }
        self._sources = sources
        provided = {n: f.provided["octave"] for n, f in functions.items() if "octave" in f.provided}

        self._chosen: dict[str, str] = {}  # function -> the path that it is taken from
        scripts: dict[str, Source] = {}
        nearest = sorted(sources, key=lambda p: (-folders[posixpath.dirname(p)], p.count("/")))
        for path in sorted(nearest, key=lambda path: sources[path].is_fallback):
            for name, definition in sources[path].definitions.items():
                if not (definition.local or name in provided or name in aliases):
                    self._chosen.setdefault(name, path)
            if outline(sources[path].text).kind != "function":
                scripts.setdefault(stem(path), sources[path])
        self._chosen |= defined_in

        self.pieces = {n: [_script(s)] for n, s in scripts.items() if reading.NAME.fullmatch(n)}
        self.pieces |= {
            name: [PlacedLines(None, Excerpt(1, text))] for name, text in provided.items()
        }
        self.pieces |= {name: self._function(name, path) for name, path in self._chosen.items()}
        # At home, only a function beside the student's own could have replaced one of Octave's.
        near = {n for n, path in self._chosen.items() if posixpath.dirname(path) in folders}
        codes = {n: "\n".join(p.excerpt.code for p in ps) + "\n" for n, ps in self.pieces.items()}
        for name in substituted:
            codes[f"mlgrader_own_{name}"] = codes.pop(name, "")
        codes["mlgrader_globals"] = "\n".join(map(_globals, scripts.values())) + "\n"

        self.files = {f"driver/{name}.m": code for name, code in _shipped("driver").items()}
        self.files |= _data(program.data, min(folders, key=lambda f: -folders[f], default=""))
        self.files["code/mlgrader_handle.m"] = self.files.pop("driver/mlgrader_handle.m")
        words = set(re.findall(r"\w+", "\n".join(codes.values())))
        if not words & {"reset", "shuffle"}:  # a stand-in would only slow these down
            words -= {*_STAND_INS["reseeding"].split()}
        for kind, names in _STAND_INS.items():
            for name in words.intersection(names.split()):
                self.files[f"own/{name}.m"] = _shipped("stand_ins")[kind]
        self.files |= {f"own/{n}.m": _shipped("stand_ins")["substitute"] for n in substituted}
        for name, meant in aliases.items():
            self.files[f"aliases/{name}.m"] = _ALIAS.format(name, meant).encode()
        for name, code in codes.items():
            folder = "own" if name in near or name in provided else "spare"
            self.files[f"{folder}/{name}.m"] = code.encode()

    def routine(self, name: str) -> Routine | None:
        name = self._spellings.get(name, name)
        return self.pieces[name][0].routine if name in self.pieces else None

    def edited(self, blocks: Sequence[Block]) -> dict[str, str]:
        """By name, the written files that hold any of these blocks, with those in place."""
        texts, files = {(block.path, block.line): _counted(block.text) for block in blocks}, {}
        for name, pieces in self.pieces.items():
            new = [texts.get((p.source.path if p.source else "", p.excerpt.line)) for p in pieces]
            if any(new) and pieces[0].routine and name not in self._substituted:
                codes = (text or p.excerpt.code for text, p in zip(new, pieces, strict=True))
                files[name] = "\n".join(codes) + "\n"
        return files

    def origin(self, name: str, line: int) -> tuple[PlacedLines, int]:
        """A line of a written file, as its piece and the line that the student would see."""
        for piece in self.pieces[name]:
            length = piece.excerpt.code.count("\n") + 1
            if line <= length:
                break
            line -= length
        else:
            line = length
        return piece, piece.excerpt.line + line - 1

    def _function(self, name: str, path: str) -> list[PlacedLines]:
        """A function, followed by the helpers that it would not otherwise find."""
        pieces, waiting, seen = [], [(name, path)], {name}
        while waiting:
            name, path = waiting.pop()
            routine = self._routines[path][name]
            written = f"mlgrader_own_{name}" if name in self._substituted else name
            pieces.append(PlacedLines(self._sources[path], routine.called(written), routine))
            for word in sorted(routine.words - seen - {*self._substituted}):
                if (owner := self._owner(word, path)) not in (None, self._chosen.get(word)):
                    assert owner is not None
                    seen.add(word)
                    waiting.append((word, owner))
        return pieces

    def _owner(self, name: str, user: str) -> str | None:
        """The file in or beside which the code in `user` finds a function."""
        own = self._routines[user]
        # The name on a function file's first line means nothing where the file has another.
        is_named = name == stem(user) or own.get(name) is not own.get(stem(user))
        if name in own and not own[name].stub and is_named:
            return user
        beside = posixpath.join(posixpath.dirname(user), f"{name}.m")
        return (
            beside if name not in self._asked and name in self._routines.get(beside, ()) else None
        )


@lru_cache(maxsize=64)
def _counted(code: str) -> str:
    """With a call at the top of each loop that ends an endless one."""
    has_loop = re.search(r"\b(for|while|do)\b", code)
    for statement in reversed([*statements(code)] if has_loop else []):
        if statement[0].kind == "keyword" and statement[0].text in ("for", "while", "do"):
            at = statement[0 if statement[0].text == "do" else -1].end
            code = f"{code[:at]}, mlgrader_step(); {code[at:]}"
    return code


def _script(source: Source) -> PlacedLines:
    """A script's statements, each on the line where it was."""
    code, line = list[str](), 1
    for statement in outline(source.text).loose:
        code += ["\n" * (statement.line - line) or ";" * bool(code), statement.code]
        line = statement.line + statement.code.count("\n")
    return PlacedLines(source, Excerpt(1, "".join(code)))


def _globals(source: Source) -> str:
    """The only statements of a script that its functions can feel: those that set a global."""
    loose = [statement.code for statement in outline(source.text).loose]
    declared = " ".join(code for code in loose if re.match(r"global\s", code))
    names = set(re.findall(r"\w+", declared))
    kept = (code for code in loose if re.split(r"\W", code, maxsplit=1)[0] in names)
    return "\n".join(f"try\n{code};\nend" for code in kept)


def _data(data: Mapping[str, bytes], folder: str) -> dict[str, bytes]:
    paths = (path for path in map(PurePosixPath, data) if path.is_relative_to(folder))
    return {f"code/{path.relative_to(folder)}": data[str(path)] for path in paths}


@cache
def _shipped(folder: str) -> dict[str, bytes]:
    files = (resources.files("grader.languages.octave") / folder).iterdir()
    return {f.name.removesuffix(".m"): f.read_bytes() for f in files if f.name.endswith(".m")}
