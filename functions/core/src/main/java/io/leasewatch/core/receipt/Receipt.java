package io.leasewatch.core.receipt;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The whole state of one task's files. A higher sequence number replaces a lower one.
 *
 * @param problem why the reporter sent no files, and the fix
 */
public record Receipt(
        long sequence,
        Duration heartbeat,
        @Nullable String cluster,
        @Nullable String reporter,
        List<File> files,
        @Nullable String problem,
        OrderReport orders) {

    /** A file that is missing has no render. The first render stands for loaded when no process has noted a load. */
    public record File(
            String path,
            @Nullable Render rendered,
            @Nullable Load first,
            List<Load> loads) {
        /** Whether a process that made this load may hold something other than the file's content. */
        public boolean driftedFrom(Load load) {
            return rendered != null && (load.changed() || !rendered.sameContent(load.render()));
        }

        boolean drifted() {
            return loads.isEmpty()
                    ? first != null && driftedFrom(first)
                    : loads.stream().anyMatch(this::driftedFrom);
        }
    }

    public Optional<File> file(String path) {
        return files.stream().filter(file -> file.path().equals(path)).findFirst();
    }

    public boolean showsDrift() {
        return files.stream().anyMatch(File::drifted);
    }
}
