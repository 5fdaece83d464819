"""Files that are no sources, and settings that are oddly saved or broken."""

import ctypes
import json
import os
import resource
import unittest

from harness import LintTest, kernel

BROKEN_JSON = {
    "it is not JSON": b'[{"a": ',
    "it nests more than 200 levels deep": b"[" * 1_000_000,
    "it is a binary file": bytes(range(256)),
}


def saved_forms(text):
    yield "utf-8-sig", text.replace("\n", "\r\n").encode("utf-8-sig")
    yield "utf-16", text.encode("utf-16")


def drop_privileges():
    """Root reads any file. Without CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH it does not."""
    pr_capbset_drop = 24
    for capability in (1, 2):
        ctypes.CDLL(None).prctl(pr_capbset_drop, capability, 0, 0, 0)


class Sources(LintTest):
    def failures(self, **options):
        report = self.report(status=2, **options)
        self.assertEqual([f["file"] for f in report["findings"]], ["sound.cu"])
        return {f["file"]: f.get("message") for f in report["files"] if f["status"] == "failed"}

    def setUp(self):
        super().setUp()
        self.write("sound.cu", kernel())

    def test_wide_text_is_refused_by_name(self):
        for encoding in ("utf-16", "utf-16-be", "utf-32"):
            self.write(f"{encoding}.cu", kernel().encode(encoding))
        self.write("host.cpp", kernel().encode("utf-16"))
        self.write("header.h", "#define WIDTH 1\n".encode("utf-16"))
        self.write("includer.cu", '#include "header.h"\n')
        wide = "it is UTF-16 or UTF-32; convert it to UTF-8"
        self.assertEqual(
            self.failures(),
            {
                "utf-16.cu": wide,
                "utf-16-be.cu": "it is a binary file",
                "utf-32.cu": wide,
                "host.cpp": wide,
                "includer.cu": "cannot read 'header.h': " + wide,
            },
        )

    def test_binary_and_huge_files_are_refused(self):
        self.write("data.inc", bytes(range(256)))
        self.write("includer.cu", '#include "data.inc"\n')
        os.truncate(self.write("huge.cu", ""), 8 << 30)
        self.assertEqual(
            self.failures(),
            {
                "includer.cu": "cannot read 'data.inc': it is a binary file",
                "huge.cu": "it is larger than 256 MiB",
            },
        )

    def test_unreadable_files_are_reported(self):
        self.write("includer.cu", '#include "locked.h"\n')
        for name in ("locked.cu", "locked.cpp", "locked.h"):
            self.write(name, kernel()).chmod(0)
        failures = self.failures(preexec_fn=drop_privileges)
        self.assertLessEqual({"includer.cu", "locked.cu", "locked.cpp"}, failures.keys())
        for message in failures.values():
            self.assertIn("Permission denied", message)

    def test_an_unreadable_folder_does_not_stop_the_run(self):
        (self.folder / "closed").mkdir(0)
        self.assertEqual(
            self.failures(preexec_fn=drop_privileges),
            {"closed": "cannot read the folder: Permission denied"},
        )
        self.lint("--allow-incomplete", status=1, preexec_fn=drop_privileges)
        self.lint("--exclude=closed", status=1, preexec_fn=drop_privileges)

    def test_pipes_devices_and_link_loops_are_no_sources(self):
        for name in ("pipe.cu", "pipe.h", ".gitignore", ".clang-tidy", "compile_commands.json"):
            os.mkfifo(self.folder / name)
        for name, target in [("zero.cu", "/dev/zero"), ("a.cu", "b.cu"), ("b.cu", "a.cu")]:
            (self.folder / name).symlink_to(target)
        self.write("includer.cu", '#include "pipe.h"\n#include "zero.cu"\n#include "a.cu"\n')
        includer, sound = self.report()["files"]
        self.assertIn("missing 'pipe.h', 'zero.cu', 'a.cu'", includer["message"])
        self.assertEqual(sound["status"], "parsed")
        self.refuses("'pipe.cu' is neither a file nor a folder", "pipe.cu")
        self.refuses("'zero.cu' is neither a file nor a folder", "zero.cu")
        self.refuses("Too many levels of symbolic links", "a.cu")


class Settings(LintTest):
    def setUp(self):
        super().setUp()
        self.write("k.cu", "#ifndef QUIET\n" + kernel() + "#endif\n" + kernel("", "other"))

    def database(self, flags, file="k.cu"):
        entry = {"directory": ".", "file": file, "command": f"nvcc {flags} -c '{file}'"}
        return json.dumps([entry], indent="\t", ensure_ascii=False)

    def test_a_byte_order_mark_and_utf16_are_read(self):
        self.lint("--write-baseline=written.json", status=0)
        baseline = (self.folder / "written.json").read_text()
        self.write("with-options.json", self.database("--options-file options.rsp"))
        for name, text, arguments in [
            ("compile_commands.json", self.database("-DQUIET"), []),
            ("options.rsp", "-DQUIET\n", ["-p", "with-options.json"]),
            (".clang-tidy", "Checks: '-cuda-access-strided'\n", []),
            (".gitignore", "k.cu\n", []),
            ("baseline.json", baseline, ["--baseline=baseline.json"]),
        ]:
            for encoding, content in saved_forms(text):
                with self.subTest(name=name, encoding=encoding):
                    path = self.write(name, content)
                    self.lint(*arguments, status=0)
            path.unlink()

    def test_odd_paths_reach_the_database_and_the_baseline(self):
        text = (self.folder / "k.cu").read_bytes()
        for name in ("核😀 é.cu".encode(), b"caf\xe9.cu"):
            self.write(name, text)
            escaped = json.dumps(json.loads(self.database("-DQUIET", "核😀 é.cu"))).encode()
            plain = self.database("-DQUIET", os.fsdecode(name)).encode(errors="surrogateescape")
            self.write("db/commands.json", plain if b"\xe9." in name else escaped)
            listed = self.lint("-p", "db/commands.json", name, status=0)
            self.assertNotIn(b"matches none", listed.stderr)
            self.lint("--write-baseline=baseline.json", name, status=0)
            self.lint("--baseline=baseline.json", name, status=0)

    def test_broken_json_is_named(self):
        os.mkfifo(self.folder / "pipe")
        for option in ("-p", "--baseline", "--verified"):
            for words, content in BROKEN_JSON.items():
                with self.subTest(option=option, words=words):
                    self.write("broken.json", content)
                    self.refuses(words, "--checks=-cuda-access-strided", option, "broken.json")
        for option in ("--baseline", "--verified"):
            self.refuses("it is a pipe that nothing writes to", option, "pipe")
            self.refuses("it is a device", option, "/dev/zero")

    def test_a_deeply_nested_configuration_is_refused(self):
        for nesting in ("Checks: " + "[" * 500_000, "Checks:\n" + "- " * 500_000):
            self.write(".clang-tidy", f"# cuda-access\n{nesting}x\n")
            self.refuses(".clang-tidy")

    def test_options_files_that_loop_or_multiply_are_refused(self):
        self.write("loop.rsp", "@loop.rsp")
        for level in range(6):
            self.write(f"{level}.rsp", f"@{level + 1}.rsp " * 1000)
        self.write("6.rsp", "-O3")
        for name, words in [
            ("loop.rsp", "include each other in a loop"),
            ("0.rsp", "more than 1000 options files"),
            ("/dev/zero", "it is a device"),
        ]:
            self.write("compile_commands.json", self.database(f"--options-file {name}"))
            self.refuses(words)


class Fixing(LintTest):
    def test_a_write_that_fails_changes_no_file(self):
        body = "a[threadIdx.x * n + threadIdx.y] = 0;"
        header = self.write("k.cuh", kernel(body))
        own = kernel(body, "own")
        source = self.write("main.cu", f'#include "k.cuh"\n{own}// {"x" * 9000}\n')
        before = [header.read_bytes(), source.read_bytes()]

        def small_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        self.lint(status=1)
        self.refuses("cannot write 'main.cu': File too large", "--fix", preexec_fn=small_files)
        self.assertEqual([header.read_bytes(), source.read_bytes()], before)
        self.assertEqual(sorted(os.listdir(self.folder)), ["k.cuh", "main.cu"])
        self.lint("--fix", status=0)
        self.assertNotEqual(header.read_bytes(), before[0])
        self.assertNotEqual(source.read_bytes(), before[1])

    def test_thousands_of_fixes_in_a_long_file(self):
        check = "#define CHECK(call) do { if ((call) != cudaSuccess) abort(); } while (0)\n"
        functions = [f"void f{i}(void **p) {{\n  cudaMalloc(p, 4);\n}}\n" for i in range(2000)]
        self.write("k.cu", check + ("\n" * 50).join(functions))
        lines = self.lint("--diff", "--unsafe-fixes", status=1).stdout.decode().splitlines()[2:]
        changed = [line for line in lines if line[0] in "+-"]
        self.assertEqual(changed, ["-  cudaMalloc(p, 4);", "+  CHECK(cudaMalloc(p, 4));"] * 2000)


if __name__ == "__main__":
    unittest.main()
