"""Loading a catalog with the library that an app would load it with. Mark such a test as slow."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from translate.storage.resx import RESXFile

from tests.support.debian import debian_program
from tests.support.node import run_node
from tests.support.programs import program

_INPUT = "import fs from 'node:fs'; const given = JSON.parse(fs.readFileSync(0, 'utf8'));"
_ANGULAR = """
import { Xliff1TranslationParser, Xliff2TranslationParser } from '@angular/localize/tools';
console.log(JSON.stringify(given.map(text => {
  const parsers = [new Xliff1TranslationParser(), new Xliff2TranslationParser()];
  const parser = parsers.find(each => each.analyze('a.xlf', text).canParse);
  const bundle = parser.parse('a.xlf', text, parser.analyze('a.xlf', text).hint);
  if (bundle.diagnostics.hasErrors) throw Error(bundle.diagnostics.formatDiagnostics(''));
  return Object.fromEntries(Object.entries(bundle.translations).map(([id, t]) => [id, t.text]));
})));
"""
_FLUENT = """
import { FluentBundle, FluentResource } from '@fluent/bundle';
console.log(JSON.stringify(given.map(([locale, text, args]) => {
  const bundle = new FluentBundle(locale, { useIsolating: false }), shown = {};
  const resource = new FluentResource(text);
  bundle.addResource(resource);
  for (const { id, value, attributes } of resource.body.filter(each => each.id[0] !== '-')) {
    if (value) shown[id] = bundle.formatPattern(value, args, []);
    for (const [name, pattern] of Object.entries(attributes))
      shown[`${id}.${name}`] = bundle.formatPattern(pattern, args, []);
  }
  return shown;
})));
"""
_MODULES = """
import { stripTypeScriptTypes } from 'node:module';
const url = text => 'data:text/javascript,' + encodeURIComponent(stripTypeScriptTypes(text));
const modules = await Promise.all(given.map(text => import(url(text))));
const called = (key, value) => (typeof value === 'function' ? value('Ann') : value);
console.log(JSON.stringify(modules.map(each => Object.values(each)[0]), called));
"""
_JAVA = """
import java.io.FileInputStream;
import java.text.MessageFormat;
import java.util.*;

public class Load {
  public static void main(String[] paths) throws Exception {
    for (String path : paths) {
      var bundle = new PropertyResourceBundle(new FileInputStream(path));
      for (String key : bundle.keySet()) {
        String text = bundle.getString(key), shown;
        try {
          shown = new MessageFormat(text, Locale.ROOT).format(new Object[] {2, 7});
        } catch (IllegalArgumentException error) {
          shown = "throws";
        }
        for (String part : List.of(path, key, text, shown))
          System.out.print(HexFormat.of().formatHex(part.getBytes("UTF-8")) + ",");
        System.out.println();
      }
    }
  }
}
"""


def load_angular(*files):
    """For each XLIFF file, its texts by id, with `{$NAME}` for an inline element."""
    packages = ["@angular/localize@19.2.25", "@angular/compiler@19.2.25"]
    return run_node(_INPUT + _ANGULAR, packages, [data.decode("utf-8-sig") for data in files])


def load_fluent(*cases):
    """For each (locale, file, arguments), what the messages and their attributes show."""
    given = [(locale, data.decode("utf-8-sig"), arguments) for locale, data, arguments in cases]
    return run_node(_INPUT + _FLUENT, ["@fluent/bundle@0.19.1"], given)


def load_modules(*files):
    """What each exports. A function is called with "Ann"."""
    return run_node(_INPUT + _MODULES, ["@fluent/bundle@0.19.1"], [f.decode() for f in files])


def load_php(*files):
    code = "echo json_encode(array_map(fn($path) => require $path, array_slice($argv, 1)));"
    with TemporaryDirectory() as folder:
        return json.loads(_run(debian_program("php"), "-r", code, *_saved(folder, files, "php")))


def load_properties(*files):
    """For each file, by key: the text, and what MessageFormat makes of it with 2 and 7."""
    with TemporaryDirectory() as folder:
        main = Path(folder, "Load.java")
        main.write_text(_JAVA)
        loaded = {path: {} for path in _saved(folder, files, "properties")}
        quick = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
        for line in _run(program("java"), *quick, main, *loaded).splitlines():
            path, key, text, shown, _ = (bytes.fromhex(part).decode() for part in line.split(","))
            loaded[path][key] = text, shown
    return list(loaded.values())


def load_resx(data):
    return {unit.getid(): unit.target for unit in RESXFile.parsestring(data).units}


def load_qt(data):
    """By source text, the forms that lrelease compiles. It must have nothing to warn of."""
    lrelease = debian_program("/usr/lib/qt6/bin/lrelease")
    with TemporaryDirectory() as folder:
        (path,) = _saved(folder, [data], "ts")
        done = subprocess.run([lrelease, "-nounfinished", path], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        assert "Removed plural forms" not in done.stdout
        compiled = Path(path).with_suffix(".qm")
        listed = _run(lrelease.with_name("lconvert"), "-of", "ts", compiled)
    return {
        message.findtext("source"): [form.text for form in message.iter("numerusform")]
        or [message.findtext("translation")]
        for message in ElementTree.fromstring(listed).iter("message")
    }


def _saved(folder, files, extension):
    paths = [Path(folder, f"{index}.{extension}") for index in range(len(files))]
    for path, data in zip(paths, files, strict=True):
        path.write_bytes(data)
    return list(map(str, paths))


def _run(*command):
    done = subprocess.run(command, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return done.stdout.decode()
