package io.leasewatch.cli.adopt;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import io.leasewatch.core.UserError;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The new text of one file. */
record Change(TextFile file, String text) {
    private static final int CONTEXT = 2;
    private static final int LONG_FILE = 1000;
    private static final int MANY_CHANGES = 2000;

    Change {
        if (text.getBytes(file.charset()).length > TextFile.MOST_BYTES) {
            throw new UserError(file.path() + " would grow past 1 MiB; split it");
        }
    }

    /** A unified diff, for people to read. */
    List<String> diff() {
        List<String> before = lines(file.text());
        String name = file.path().toString();
        return UnifiedDiffUtils.generateUnifiedDiff(name, name, before, patch(before, lines(text)), CONTEXT);
    }

    /** Finding the shortest diff takes the square of the lines that change, so many are shown as one replacement. */
    private static Patch<String> patch(List<String> before, List<String> after) {
        Map<String, Integer> surplus = new HashMap<>();
        before.forEach(line -> surplus.merge(line, 1, Integer::sum));
        after.forEach(line -> surplus.merge(line, -1, Integer::sum));
        if (surplus.values().stream().mapToInt(Math::abs).sum() > MANY_CHANGES) {
            var whole = new Patch<String>();
            whole.addDelta(new ChangeDelta<>(new Chunk<>(0, before), new Chunk<>(0, after)));
            return whole;
        }
        // The usual algorithm reads better, but takes more memory.
        return before.size() < LONG_FILE
                ? DiffUtils.diff(before, after)
                : DiffUtils.diff(before, after, new MyersDiffWithLinearSpace<>());
    }

    /** Writes every new text beside its file first, so that a full disk or a closed folder leaves all as they were. */
    static void writeAll(List<Change> changes) {
        List<Path> drafts = new ArrayList<>();
        Path current = Path.of("");
        int replaced = 0;
        try {
            for (Change change : changes) {
                current = change.file().real();
                Path draft = Files.createTempFile(current.getParent(), ".leasewatch", ".tmp");
                drafts.add(draft);
                Files.write(draft, change.text().getBytes(change.file().charset()));
                if (current.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(current));
                }
            }
            for (; replaced < changes.size(); replaced++) {
                current = changes.get(replaced).file().real();
                Files.move(drafts.get(replaced), current, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            drafts.forEach(draft -> draft.toFile().delete());
            throw new UserError(
                    "can't replace %s, and %d of %d files were changed; make its folder writable, and run this again"
                            .formatted(current, replaced, changes.size()));
        }
    }

    private List<String> lines(String content) {
        return new String(content.getBytes(file.charset()), StandardCharsets.UTF_8)
                .lines()
                .toList();
    }
}
