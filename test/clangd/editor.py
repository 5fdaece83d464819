"""The little of an editor that the tests and the benchmark need, on pygls."""

import asyncio
import ctypes
import os
import pathlib
import tempfile
import time

from lsprotocol import types
from pygls.lsp.client import LanguageClient

TIMEOUT = 300
CAPABILITIES = types.ClientCapabilities(
    text_document=types.TextDocumentClientCapabilities(
        publish_diagnostics=types.PublishDiagnosticsClientCapabilities(related_information=True),
        code_action=types.CodeActionClientCapabilities(
            code_action_literal_support=types.ClientCodeActionLiteralOptions(
                types.ClientCodeActionKindOptions([types.CodeActionKind.QuickFix])
            )
        ),
    )
)


class Editor:
    def __init__(self, root, *flags, server="cuda-access-clangd", settings=""):
        self.root = pathlib.Path(root).resolve()
        self.loop = asyncio.new_event_loop()
        self.home = tempfile.TemporaryDirectory()
        # Indexing the C++ library costs seconds, and has no bearing on diagnostics.
        config = pathlib.Path(self.home.name, "clangd/config.yaml")
        config.parent.mkdir()
        config.write_text("Index: {StandardLibrary: false}\n" + settings)
        self.log = bytearray()
        self.published = {}
        self.changed = asyncio.Event()
        self.client = LanguageClient("test-editor", "1")

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.published[params.uri] = params
            self.changed.set()

        async def start():
            # The user's own clangd settings stay out of it.
            environment = {**os.environ, "XDG_CONFIG_HOME": self.home.name}
            environment.pop("CLANGD_FLAGS", None)
            await self.client.start_io(
                server, "--background-index=false", *flags, cwd=self.root, env=environment
            )
            self.process = self.client._server
            self.reader = asyncio.create_task(self.read_log())
            await self.client.initialize_async(
                types.InitializeParams(CAPABILITIES, root_uri=self.root.as_uri())
            )
            self.client.initialized(types.InitializedParams())

        self.wait(start())

    async def read_log(self):
        while chunk := await self.process.stderr.read(65536):
            self.log += chunk
        self.changed.set()

    def wait(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, TIMEOUT))

    def until(self, condition):
        async def watch():
            while not condition():
                assert not self.reader.done(), self.log.decode(errors="replace")[-4000:]
                self.changed.clear()
                await self.changed.wait()

        self.wait(watch())

    def ask(self, method, params):
        async def request():
            return await self.client.protocol.send_request_async(method, params)

        return self.wait(request())

    def tell(self, method, params):
        self.client.protocol.notify(method, params)

    def settle(self):
        """Waits for the indexing that follows the opening of a file."""
        before = -1
        while (now := self.cpu_seconds()) - before > 0.002:
            before = now
            self.wait(asyncio.sleep(0.3))

    def cpu_seconds(self):
        clock = ctypes.c_int()
        assert ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(clock)) == 0
        return time.clock_gettime(clock.value)

    def open(self, name):
        return Document(self, self.root / name)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if failure is None:
            self.ask(types.SHUTDOWN, None)
            self.tell(types.EXIT, None)
        elif self.process.returncode is None:
            self.process.kill()
        self.wait(self.reader)
        self.wait(self.client.stop())
        self.loop.close()
        self.home.cleanup()
        if failure is None:
            assert self.process.returncode == 0
            assert b" crashed\n" not in self.log


class Document:
    """An open file. Each change waits for its diagnostics."""

    def __init__(self, editor, path):
        self.editor, self.uri, self.version = editor, path.as_uri(), 1
        self.id = types.TextDocumentIdentifier(self.uri)
        self.text = path.read_bytes().decode(errors="replace")
        editor.published.pop(self.uri, None)
        item = types.TextDocumentItem(self.uri, "cuda", self.version, self.text)
        editor.tell(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))
        self.until(lambda: True)

    def until(self, condition):
        def holds():
            latest = self.editor.published.get(self.uri)
            return latest and latest.version == self.version and condition()

        self.editor.until(holds)

    def close(self):
        self.editor.tell(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(self.id))

    def change(self, text):
        assert text != self.text, "clangd publishes nothing for the same text"
        self.text, self.version = text, self.version + 1
        # clangd's `wantDiagnostics` skips the pause for further keys. pygls has no type for it.
        params = {
            "textDocument": {"uri": self.uri, "version": self.version},
            "contentChanges": [{"text": text}],
            "wantDiagnostics": True,
        }
        self.editor.client.protocol._send_data(
            {"jsonrpc": "2.0", "method": types.TEXT_DOCUMENT_DID_CHANGE, "params": params}
        )
        self.until(lambda: True)

    def replace(self, old, new):
        assert old in self.text
        self.change(self.text.replace(old, new))

    @property
    def diagnostics(self):
        return list(self.editor.published[self.uri].diagnostics)

    @property
    def findings(self):
        found = [d for d in self.diagnostics if str(d.code).startswith("cuda-")]
        return sorted(found, key=lambda d: (d.range.start.line, d.range.start.character, d.code))

    @property
    def errors(self):
        return [d.message for d in self.diagnostics if d.severity == types.DiagnosticSeverity.Error]

    def summary(self):
        """Each finding's line and check."""
        return [(d.range.start.line + 1, d.code) for d in self.findings]

    def fixes(self, finding):
        context = types.CodeActionContext([finding], only=[types.CodeActionKind.QuickFix])
        params = types.CodeActionParams(self.id, finding.range, context)
        return self.editor.ask(types.TEXT_DOCUMENT_CODE_ACTION, params)

    def titles(self, finding):
        return [fix.title for fix in self.fixes(finding)]

    def edited(self, edit):
        assert list(edit.changes) == [self.uri]
        lines = self.text.split("\n")

        def offset(at):
            before = lines[at.line].encode("utf-16-le")[: 2 * at.character].decode("utf-16-le")
            return sum(len(line) + 1 for line in lines[: at.line]) + len(before)

        text, done = "", 0
        for each in sorted(edit.changes[self.uri], key=lambda e: offset(e.range.start)):
            assert offset(each.range.start) >= done, "edits overlap"
            text += self.text[done : offset(each.range.start)] + each.new_text
            done = offset(each.range.end)
        return text + self.text[done:]

    def apply(self, fix):
        self.change(self.edited(fix.edit))

    def position(self, text):
        before = self.text[: self.text.index(text)]
        return types.Position(before.count("\n"), len(before.rpartition("\n")[2]))
