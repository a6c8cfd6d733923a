package io.leasewatch.core.receipt;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.source.Credential;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One content of a file.
 *
 * @param origins what went into it; absent if the sources file did not match, or could not be read
 * @param problem why the sources file could not be read
 * @param unleased what went into it that has nothing to look up
 * @param certificates those found in the content itself
 * @param brokenCertificate whether the content has a PEM certificate that could not be read
 */
public record Render(
        String digest,
        Instant at,
        @Nullable List<Credential> origins,
        @Nullable String problem,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Unleased> unleased,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<FileCertificate> certificates,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean brokenCertificate,
        RenderDetails details) {
    /** A stored render leaves out its empty lists. */
    public Render {
        details = Objects.requireNonNullElse(details, RenderDetails.NONE);
        unleased = List.copyOf(Objects.requireNonNullElse(unleased, List.of()));
        certificates = List.copyOf(Objects.requireNonNullElse(certificates, List.of()));
    }

    public static Render of(String digest, Instant at, @Nullable List<Credential> origins, @Nullable String problem) {
        return new Render(digest, at, origins, problem, List.of(), List.of(), false, RenderDetails.NONE);
    }

    public boolean sameContent(Render other) {
        return digest.equals(other.digest);
    }

    public List<Credential> knownOrigins() {
        return origins == null ? List.of() : origins;
    }

    /** Whether the two differ only in an SSH certificate or a JWT, which Vault signs anew at each read. */
    public boolean signedAgainAs(Render later) {
        RenderDetails.Signed mine = details.signed();
        RenderDetails.Signed theirs = later.details.signed();
        return mine != null
                && theirs != null
                && mine.rest().equals(theirs.rest())
                && !unleased.isEmpty()
                && knownOrigins().equals(later.knownOrigins());
    }
}
