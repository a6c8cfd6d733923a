package io.leasewatch.core.receipt;

import io.leasewatch.core.UserError;
import io.leasewatch.core.source.Accessor;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.LeaseId;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a line of a sources file. A path may hold spaces, so the fields after it are taken from the right. */
public final class SourcesLineParser {
    private static final int LONGEST_LINE = 16 * 1024;
    private static final Pattern SERIAL = Pattern.compile("\\p{XDigit}{2}([:-]?\\p{XDigit}{2}){0,39}");
    private static final Pattern PLAIN_LEASE_ID = Pattern.compile("[^\\s?]+");
    /** The random part of a lease id or an accessor, with its namespace's suffix. */
    private static final String RANDOM = "(\\p{Alnum}{24,}|\\p{XDigit}{8}-[\\p{XDigit}-]{27})(\\.\\w+)?";

    private static final Pattern RANDOM_WORD = Pattern.compile("(^|/|\\s)" + RANDOM + "[\\s?]");
    /** What a template writes when it prints an empty lease id, and then the accessor if there is one. */
    private static final Pattern EMPTY_LEASE_ID = Pattern.compile("lease( {2}([^\\s/]+|<no value>))?");

    private static final Map<String, String> FORMS = Map.of(
            "lease", "lease LEASE_ID [TOKEN_ACCESSOR]",
            "kv2", "kv2 PATH VERSION CREATED_TIME",
            "kv1", "kv1 PATH",
            "static", "static PATH LAST_VAULT_ROTATION",
            "cert", "cert PATH SERIAL EXPIRATION",
            "pem", "pem PATH BASE64");

    private SourcesLineParser() {}

    /** @throws UserError that never quotes the line, which may hold a lease id or, by a slip, a secret */
    public static Credential parse(String line) {
        if (line.length() > LONGEST_LINE) {
            throw new UserError("is longer than " + LONGEST_LINE + " characters");
        }
        String[] kindAndRest = line.strip().split("\\s+", 2);
        String kind = kindAndRest[0].toLowerCase(Locale.ROOT);
        if (!FORMS.containsKey(kind)) {
            throw new UserError("must start with one of " + String.join(", ", new TreeSet<>(FORMS.keySet())));
        }
        try {
            return parse(kind, kindAndRest.length > 1 ? kindAndRest[1] : "");
        } catch (UserError | IllegalArgumentException | DateTimeException | CertificateException e) {
            throw new UserError("must have the form: " + FORMS.get(kind));
        }
    }

    /** Reads a line that stands for a secret with no lease; empty for any other line. */
    static Optional<Unleased> unleased(String line) {
        String[] kindAndRest = line.strip().split("\\s+", 2);
        if (!kindAndRest[0].equalsIgnoreCase("unleased")) {
            return EMPTY_LEASE_ID.matcher(line.strip()).matches() ? Optional.of(new Unleased(null)) : Optional.empty();
        }
        try {
            return Optional.of(new Unleased(path(kindAndRest.length > 1 ? kindAndRest[1] : "")));
        } catch (IllegalArgumentException e) {
            throw new UserError("must have the form: unleased PATH");
        }
    }

    private static Credential parse(String kind, String rest) throws CertificateException {
        Split last = Split.of(kind.equals("lease") ? rest.replace(" <no value>", " -") : rest);
        Split second = Split.of(last.front());
        return switch (kind) {
            case "lease" -> last.word().contains("/") ? lease(rest, null) : lease(last.front(), last.word());
            case "kv1" -> new Credential.Kv1(path(rest));
            case "kv2" -> {
                TemplatePath path = TemplatePath.parse(second.front());
                yield new Credential.Kv2(path.path(), path.pinned(), version(second.word()), time(last.word()));
            }
            case "static" -> new Credential.StaticRole(path(last.front()), time(last.word()));
            case "cert" -> new Credential.Certificate(path(second.front()), serial(second.word()), epoch(last.word()));
            default -> certificate(path(last.front()), last.word());
        };
    }

    private static Credential lease(String id, @Nullable String accessor) {
        LeaseId lease = new LeaseId(id.startsWith("/") ? id.substring(1) : id);
        // A trailing slash, a query or a stray word would leave a secret in the path that reports show. Vault would
        // not know such an id either, and a sound lease would be taken for gone.
        if (!TemplatePath.tidy(lease.value()).equals(lease.value())
                || !(PLAIN_LEASE_ID.matcher(id).matches() || isOneLeaseId(id))) {
            throw new IllegalArgumentException();
        }
        return Credential.Lease.of(lease, accessor == null ? null : new Accessor(accessor));
    }

    /** A mount's name may hold a space. Such an id must end as Vault's do, and have no other id or accessor in it. */
    private static boolean isOneLeaseId(String id) {
        return id.substring(id.lastIndexOf('/') + 1).matches(RANDOM)
                && !RANDOM_WORD.matcher(id).find();
    }

    private static Credential certificate(String path, String base64) throws CertificateException {
        var certificate = (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(
                        new ByteArrayInputStream(Base64.getDecoder().decode(base64)));
        String hex = certificate.getSerialNumber().toString(16);
        return new Credential.Certificate(
                path,
                serial(hex.length() % 2 == 0 ? hex : "0" + hex),
                certificate.getNotAfter().toInstant());
    }

    /** Vault does not find a serial in bare hex. */
    static String serial(String text) {
        if (!SERIAL.matcher(text).matches()) {
            throw new IllegalArgumentException();
        }
        return HexFormat.ofDelimiter(":").formatHex(HexFormat.of().parseHex(text.replaceAll("[:-]", "")));
    }

    private static String path(String text) {
        return TemplatePath.parse(text).path();
    }

    private static int version(String text) {
        if (!text.matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException();
        }
        return Integer.parseInt(text);
    }

    private static Instant time(String text) {
        return OffsetDateTime.parse(text).toInstant();
    }

    private static Instant epoch(String text) {
        if (!text.matches("\\d{1,12}")) {
            throw new IllegalArgumentException();
        }
        return Instant.ofEpochSecond(Long.parseLong(text));
    }

    private record Split(String front, String word) {
        static Split of(String text) {
            int space = Math.max(text.lastIndexOf(' '), text.lastIndexOf('\t'));
            return new Split(text.substring(0, Math.max(0, space)).strip(), text.substring(space + 1));
        }
    }
}
