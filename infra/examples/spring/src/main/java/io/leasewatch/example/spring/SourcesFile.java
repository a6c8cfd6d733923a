package io.leasewatch.example.spring;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;
import org.springframework.vault.authentication.LoginToken;
import org.springframework.vault.authentication.SessionManager;
import org.springframework.vault.core.lease.event.LeaseListener;
import org.springframework.vault.core.lease.event.SecretLeaseCreatedEvent;
import org.springframework.vault.core.lease.event.SecretLeaseEvent;

/**
 * Writes a file and its sources file each time that Spring Vault takes a lease at one path. The credential itself
 * stays in memory: the file only has to differ from one lease to the next.
 *
 * <p>Add it to the {@code SecretLeaseContainer} before the secret is first fetched, or it misses that lease.
 */
public final class SourcesFile implements LeaseListener {
    private final String vaultPath;
    private final Path file;
    private final SessionManager session;

    public SourcesFile(String vaultPath, Path file, SessionManager session) {
        this.vaultPath = vaultPath;
        this.file = file;
        this.session = session;
    }

    @Override
    public synchronized void onLeaseEvent(SecretLeaseEvent event) {
        // A rotation is a creation too. A renewal keeps the lease's id, so there is nothing to write.
        if (event instanceof SecretLeaseCreatedEvent
                && event.getSource().getPath().equals(vaultPath)
                && event.getLease() != null
                && event.getLease().hasLeaseId()) {
            String content = UUID.randomUUID() + "\n";
            replace(
                    Path.of(file + ".sources"),
                    "lease %s %s\nsha256 %s\n".formatted(event.getLease().getLeaseId(), accessor(), sha256(content)));
            replace(file, content);
        }
    }

    /** A lease ends with its token, so leasewatch watches that too. A batch token has no accessor. */
    private String accessor() {
        return session.getSessionToken() instanceof LoginToken token
                ? Objects.requireNonNullElse(token.getAccessor(), "")
                : "";
    }

    /** The reporter passes over {@code *.tmp}, so it never sees half a file. */
    private static void replace(Path target, String content) {
        try {
            Path draft = Files.writeString(Path.of(target + ".tmp"), content);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String sha256(String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
