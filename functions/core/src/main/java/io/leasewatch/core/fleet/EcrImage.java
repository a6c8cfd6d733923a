package io.leasewatch.core.fleet;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An image in a private ECR registry, which may be in another account or Region.
 *
 * @param version a tag, or a digest such as {@code sha256:0a1b...}
 */
public record EcrImage(String account, String region, String repository, String version) {
    /** The hosts are ACCOUNT.dkr.ecr.REGION.amazonaws.com, with its FIPS, dual-stack and other partitions' forms. */
    private static final Pattern REFERENCE = Pattern.compile("(?<account>\\d{12})\\.dkr[.-]ecr(?:-fips)?"
            + "\\.(?<region>[a-z0-9-]+)\\.(?:amazonaws\\.(?:com|com\\.cn|eu)|on\\.aws|on\\.amazonwebservices\\.com\\.cn)"
            + "/(?<repository>[^:@]+)(?::(?<tag>[^:@]+))?(?:@(?<digest>[^:@]+:[^:@]+))?");

    /** Empty for any other registry. As in Docker, a digest wins over a tag, and no tag means {@code latest}. */
    public static Optional<EcrImage> parse(String reference) {
        Matcher parts = REFERENCE.matcher(reference);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String tag = Objects.requireNonNullElse(parts.group("tag"), "latest");
        return Optional.of(new EcrImage(
                parts.group("account"),
                parts.group("region"),
                parts.group("repository"),
                Objects.requireNonNullElse(parts.group("digest"), tag)));
    }

    public boolean byDigest() {
        return version.contains(":");
    }

    /** The image with this digest in the same repository. */
    public EcrImage at(String digest) {
        return new EcrImage(account, region, repository, digest);
    }

    @Override
    public String toString() {
        return repository + (byDigest() ? "@" : ":") + version;
    }
}
