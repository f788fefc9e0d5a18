"""Android's resource compiler and Java's formatter, as judges of what an app would show."""

import re
import subprocess

from tests.support.debian import debian_program
from tests.support.programs import program

_FORMAT = """
import java.nio.file.*;
public class Show {
    public static void main(String[] paths) throws Exception {
        var shown = new StringBuilder();
        for (String text : Files.readString(Path.of(paths[0])).split("\\0"))
            shown.append(String.format(text, "Ada", 7)).append("\\0");
        Files.writeString(Path.of(paths[0]), shown);
    }
}
"""


def compiled_resources(folder):
    """aapt2's dump of an app whose only resources are those in `folder`/res."""
    (folder / "AndroidManifest.xml").write_text('<manifest package="org.example.app"/>')
    _aapt2(folder, "compile", "--dir", "res", "-o", "res.zip")
    _aapt2(folder, "link", "--manifest", "AndroidManifest.xml", "-o", "app.apk", "res.zip")
    return _aapt2(folder, "dump", "resources", "app.apk")


def strings_in(dump, qualifier):
    """By name, without their tags."""
    found = {}
    for name, body in re.findall(
        r"(?s)resource 0x\w+ string/(\w+)\n(.*?)(?=\n +resource 0x|\n  type |\Z)", dump
    ):
        value = re.search(rf'(?s)\({qualifier}\) (?:\(styled string\) )?"(.*)"', body)
        # The dump indents the further lines of a text.
        found[name] = value and value[1].replace("\n      ", "\n")
    return found


def formatted(folder, texts):
    """Each text with the arguments "Ada" and 7."""
    (folder / "Show.java").write_text(_FORMAT)
    (folder / "texts").write_bytes("\0".join(texts).encode())
    command = [program("java"), "-XX:TieredStopAtLevel=1", "Show.java", "texts"]
    subprocess.run(command, cwd=folder, check=True)
    return (folder / "texts").read_bytes().decode().split("\0")[:-1]


def _aapt2(folder, *arguments):
    result = subprocess.run([debian_program("aapt2"), *arguments], cwd=folder, capture_output=True)
    assert result.returncode == 0, result.stderr.decode(errors="replace")
    return result.stdout.decode()
