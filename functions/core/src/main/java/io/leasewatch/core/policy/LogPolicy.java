package io.leasewatch.core.policy;

import io.leasewatch.core.source.VaultPath;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the labels say about the paths that Vault's audit log shows.
 *
 * @param anyPath the container and the options for a path that no label names; absent if the app is ignored
 * @param holdLatest the secrets that have {@code holds=latest}, by name. {@code anyPath}'s name stands for all others
 * @param ignored the names of the paths that are not watched; see {@link #nameOf}
 */
public record LogPolicy(@Nullable SecretPolicy anyPath, Set<String> holdLatest, Set<String> ignored) {
    /** Leaves room for the rest of a tag's key, which may have 128 characters. */
    private static final int LONGEST_NAME = 80;

    enum Holds {
        FIRST,
        LATEST
    }

    /** The name of a path that no label names, such as {@code database.creds.app}. It is valid in a label. */
    public static String nameOf(VaultPath path) {
        String text = path.toString();
        String name =
                text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_/-]+", "-").replaceAll("/+", ".");
        if (text.matches("[a-z0-9_][a-z0-9_-]*(/[a-z0-9_-]+)*") && name.length() <= LONGEST_NAME) {
            return name;
        }
        String start = name.substring(0, Math.min(name.length(), LONGEST_NAME)).replaceFirst("^[.-]+", "");
        return (start.isEmpty() ? "" : start + "-") + Integer.toHexString(text.hashCode());
    }
}
