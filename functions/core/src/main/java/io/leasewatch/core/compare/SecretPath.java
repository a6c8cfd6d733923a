package io.leasewatch.core.compare;

import io.leasewatch.core.UserError;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Words;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What an operator asks about: a Vault path, any folder or mount above one, or an injected secret's name or ARN.
 *
 * @param version the one KV version that is meant, or 0 for any
 */
public record SecretPath(String path, int version) {
    /** A request to replace is stored under its path, and DynamoDB allows a sort key 1,024 bytes. */
    private static final int MOST_BYTES = 1000;

    private static final Pattern ADDRESS = Pattern.compile("^https?://[^/]+/v1/");
    private static final Pattern VERSION = Pattern.compile("\\?version=(\\d{1,9})$");
    private static final Pattern NO_PATH = Pattern.compile("[*?\\p{Cntrl}]|^https?:|(^|/)\\.\\.?(/|$)");

    /** @throws UserError if it can name no secret */
    public static SecretPath parse(String text) {
        if (text.getBytes(StandardCharsets.UTF_8).length > MOST_BYTES) {
            throw new UserError("a path may have up to " + MOST_BYTES + " bytes; name a folder above it");
        }
        String typed = ADDRESS.matcher(text.strip()).replaceFirst("");
        if (typed.startsWith("arn:")) {
            return new SecretPath(
                    InjectedName.of(typed)
                            .orElseThrow(() -> new UserError(Words.quote(text)
                                    + " is not the ARN of a secret or a parameter; give that, or a Vault path"))
                            .reference(),
                    0);
        }
        Matcher version = VERSION.matcher(typed);
        int number = version.find() ? Integer.parseInt(version.group(1)) : 0;
        String path = tidy(version.replaceFirst("").replaceFirst("/\\*$", ""));
        if (path.isEmpty() || NO_PATH.matcher(path).find()) {
            throw new UserError(Words.quote(text) + " is not a path; write it like secret/app, secret/app?version=3 or"
                    + " database/creds/app. A folder or a mount covers all that is in it, with no wildcard");
        }
        return new SecretPath(path, number);
    }

    /** Whether it is an ARN, and so can't mean anything in Vault. */
    public boolean arn() {
        return path.startsWith("arn:");
    }

    /** A task whose version is not known may hold any. */
    public boolean covers(JudgedCredential credential) {
        if (version > 0 && credential.version() != null && credential.version() != version) {
            return false;
        }
        if (arn()) {
            return credential.check().kind() == CredentialCheck.Kind.INJECTED
                    && InjectedName.same(path, credential.source());
        }
        return coversAny(credential.spellings());
    }

    /** The same for a Vault path of which nothing else is known. */
    public boolean covers(CredentialCheck.Kind kind, String source) {
        return !arn() && coversAny(Spellings.of(kind, source, new Answer.Absent(false)));
    }

    private boolean coversAny(Set<String> spellings) {
        Set<String> meanings = meanings();
        return spellings.stream().anyMatch(spelling -> meanings.stream().anyMatch(meant -> within(spelling, meant)));
    }

    /** Whether it goes on past a path that issues leases, as a lease's id does. */
    public boolean goesPast(JudgedCredential credential) {
        return credential.check().kind() == CredentialCheck.Kind.LEASE && path.startsWith(credential.source() + "/");
    }

    /** A mount can be named {@code v1}, and a name can have a percent sign, so the path as typed counts too. */
    private Set<String> meanings() {
        return Stream.of(path, VaultPath.decode(path))
                .flatMap(each -> Stream.of(
                        each, each.replaceFirst("^v1/", ""), each.replaceFirst("/issuer/[^/]+(/(issue|sign)/)", "$1")))
                .collect(Collectors.toSet());
    }

    private static boolean within(String spelling, String folder) {
        return spelling.equals(folder) || spelling.startsWith(folder + "/");
    }

    static String tidy(String path) {
        return path.replaceAll("/+", "/").replaceAll("^/|/$", "");
    }

    @Override
    public String toString() {
        return version == 0 ? path : path + "?version=" + version;
    }
}
