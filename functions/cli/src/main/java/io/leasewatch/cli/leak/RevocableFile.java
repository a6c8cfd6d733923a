package io.leasewatch.cli.leak;

import io.leasewatch.core.UserError;
import io.leasewatch.core.leak.Reconciliation;
import io.leasewatch.core.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** The one place where lease ids are written. An id is enough to end a lease, so only the file's owner can read it. */
record RevocableFile(Path path) {
    /** @throws UserError if it can't be a file of its own, which is said before the long search */
    static RevocableFile at(String typed) {
        try {
            Path path = Path.of(typed).toAbsolutePath();
            if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)
                    ? Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
                    : Files.isDirectory(path.resolveSibling(""))) {
                return new RevocableFile(path);
            }
        } catch (InvalidPathException e) {
            // Refused below.
        }
        throw new UserError(
                "--revocable " + Words.quote(typed) + " can't be written; name a plain file in a folder that exists");
    }

    /** Replaces the file, since one that exists may be open to others. */
    void write(List<Reconciliation.Live> safe) {
        if (safe.stream()
                        .map(live -> live.lease() != null
                                ? ""
                                : live.source().replaceFirst("/(issuer|issue|sign|sign-verbatim)/.*", ""))
                        .distinct()
                        .count()
                > 1) {
            throw new UserError(
                    "these are revoked by different commands, so --revocable can't put them in one file; name one mount or role");
        }
        List<String> lines = safe.stream()
                .map(live -> live.lease() != null ? live.lease().value() : String.valueOf(live.serial()))
                .sorted()
                .toList();
        try {
            Path draft = Files.createTempFile(
                    path.resolveSibling(""),
                    ".revocable",
                    null,
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            try {
                Files.move(Files.write(draft, lines), path, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException | UnsupportedOperationException e) {
            throw new UserError("could not write " + path
                    + " for its owner alone; check its folder's permissions, and the free space");
        }
    }
}
