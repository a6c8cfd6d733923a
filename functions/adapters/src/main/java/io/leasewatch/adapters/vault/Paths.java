package io.leasewatch.adapters.vault;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.SetUpGap;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.VaultPath;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.text.Normalizer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Says what is at a path. The path comes from a label or a receipt, so it is never read as given: its mount's type picks
 * a metadata endpoint. Only KV v1 has none.
 */
final class Paths {
    private static final Pattern STATIC_ROLE = Pattern.compile("static-(?:creds|roles)/([^/]+)");
    private static final Pattern LDAP_STATIC_ROLE = Pattern.compile("static-(?:cred|role)/(.+)");
    private static final Pattern DYNAMIC_ROLE = Pattern.compile("creds/([^/]+)");
    private static final Pattern PKI_ROLE =
            Pattern.compile("(?:issuer/(?<issuer>[^/]+)/)?(?:issue|sign)/(?<role>[^/]+)");
    private static final Pattern ISSUES_CERTIFICATE = Pattern.compile("(.+)/(?:issue|sign)/[^/]+");
    private static final Pattern NAMES_AN_ISSUER = Pattern.compile("(.+)/issuer/([^/]+)");
    private static final Pattern ODD_SEGMENT = Pattern.compile("(^|/)\\.{0,2}(/|$)|\\p{Cntrl}");
    private static final Pattern ISSUES = Pattern.compile("(creds|sts)/.+|.+/(key|token)");

    /** Where the metadata of a path would be, going by its shape alone. The first that matches counts. */
    private static final List<Map.Entry<Pattern, String>> LIKELY_METADATA = List.of(
            Map.entry(Pattern.compile("(.+?)/(?:data|metadata)/(.+)"), "$1/metadata/$2"),
            Map.entry(Pattern.compile("(.+?)/static-(?:cred|role)(s?/.+)"), "$1/static-role$2"),
            Map.entry(Pattern.compile("(.+?)(?:/issuer/[^/]+)?/(?:creds|sts|issue|sign)/([^/]+)"), "$1/roles/$2"),
            Map.entry(Pattern.compile("([^/]+)/(.+)"), "$1/metadata/$2"));

    private final VaultClient vault;
    private final Mounts mounts;
    private final @Nullable Supplier<String> kv1Key;
    private final Supplier<Duration> shift;
    private final Roles roles;
    private final Clock clock;
    private final Memo<String, Answer> byEndpoint = new Memo<>();

    /** @param shift what to add to a time on Vault's clock to put it on ours */
    Paths(VaultClient vault, Mounts mounts, @Nullable Supplier<String> kv1Key, Supplier<Duration> shift, Clock clock) {
        this.vault = vault;
        this.mounts = mounts;
        this.kv1Key = kv1Key;
        this.shift = shift;
        this.clock = clock;
        this.roles = new Roles(vault);
    }

    /**
     * A label may spell a path as the CLI does, literally, or as a template does, with escapes such as {@code %20}. The
     * literal name is tried first.
     */
    Answer at(String path) {
        String decoded = VaultPath.decode(path);
        if (decoded.equals(path) || ODD_SEGMENT.matcher(decoded).find()) {
            return literally(path);
        }
        try {
            Answer answer = literally(path);
            return answer instanceof Answer.Absent ? literally(decoded) : answer;
        } catch (SetUpGap noSuchMountOrRule) {
            return literally(decoded);
        }
    }

    private Answer literally(String path) {
        if (!Normalizer.isNormalized(path, Normalizer.Form.NFC)) {
            // Java's HTTP client would compose the accents, and so ask for another name.
            return new Answer.Untold("its name has combining accents, which can't be looked up; rename it");
        }
        return mounts.of(path).map(mount -> in(mount, path)).orElseGet(() -> inUnknownMount(path));
    }

    /**
     * We have no right under any mount at this path, so a request there can return nothing. But where our policy has a
     * rule, Vault says that nothing is mounted, and that tells a disabled engine from a missing rule.
     */
    private Answer inUnknownMount(String path) {
        boolean notMounted = LIKELY_METADATA.stream()
                .filter(shape -> shape.getKey().matcher(path).matches())
                .findFirst()
                .map(shape -> shape.getKey().matcher(path).replaceFirst(shape.getValue()))
                .filter(endpoint -> vault.get(endpoint).notMounted())
                .isPresent();
        if (notMounted) {
            return new Answer.Absent(true);
        }
        Matcher pki = ISSUES_CERTIFICATE.matcher(path);
        return (pki.matches() ? pkiWithoutRights(pki.group(1)) : Optional.<Answer>empty())
                .orElseThrow(
                        () -> new SetUpGap(
                                "no mount is there, or Vault gives us no right under it; correct the path, or leasewatch's policy"));
    }

    private Optional<Answer> pkiWithoutRights(String front) {
        String mount = pkiMount(front);
        return roles.ofPkiWithoutRights(
                mount + "/", mount.equals(front) ? null : front.substring(front.lastIndexOf('/') + 1));
    }

    /**
     * The mount in what stands before {@code /issue/ROLE}. In {@code corp/issuer/prod}, that may be all of it, or only {@code corp}.
     * A PKI mount shows its default issuer with no token.
     */
    String pkiMount(String front) {
        Matcher issuer = NAMES_AN_ISSUER.matcher(front);
        return issuer.matches() && !roles.isPki(front + "/") ? issuer.group(1) : front;
    }

    private Answer in(Mounts.Mount mount, String path) {
        String rest = path.substring(mount.path().length());
        Matcher staticRole = STATIC_ROLE.matcher(rest);
        Matcher ldapRole = LDAP_STATIC_ROLE.matcher(rest);
        Matcher dynamicRole = DYNAMIC_ROLE.matcher(rest);
        Matcher pkiRole = PKI_ROLE.matcher(rest);
        if (mount.type().equals("kv2")) {
            String name = rest.replaceFirst("^(data|metadata)/", "");
            Instant asked = clock.instant();
            return read(mount.path() + "metadata/" + name, data -> kv2(mount.path() + name, data, asked));
        }
        if (mount.type().equals("kv1")) {
            Supplier<String> key = kv1Key;
            return key == null
                    ? new Answer.Untold(
                            "KV v1 shows a change only to one who reads the value; to allow that, deploy with EnableKv1=true")
                    : read(path, data -> kv1(path, data, key.get()));
        }
        if (mount.type().equals("database") && staticRole.matches()) {
            return read(
                    mount.path() + "static-roles/" + staticRole.group(1),
                    data -> rotation(mount.path() + "static-creds/" + staticRole.group(1), data));
        }
        if (Set.of("ldap", "openldap").contains(mount.type()) && ldapRole.matches()) {
            return read(
                    mount.path() + "static-role/" + ldapRole.group(1),
                    data -> rotation(mount.path() + "static-cred/" + ldapRole.group(1), data));
        }
        if (mount.type().equals("database") && dynamicRole.matches()) {
            return roles.ofDatabase(mount, dynamicRole.group(1));
        }
        if (mount.type().equals("pki") && pkiRole.matches()) {
            return roles.ofPki(mount, pkiRole.group("role"), pkiRole.group("issuer"));
        }
        return ISSUES.matcher(rest).matches()
                ? new Answer.Role(false, null, mount.maxTtl(), false, false, null, null)
                : new Answer.Untold("it is no path that we know in a " + mount.type()
                        + " mount; name the path that the template reads");
    }

    private Answer read(String endpoint, Function<JsonNode, Answer> reading) {
        return byEndpoint.get(endpoint, unused -> {
            Reply reply = vault.get(endpoint);
            if (reply.status() == 404) {
                return new Answer.Absent(reply.notMounted());
            }
            if (!reply.ok()) {
                throw reply.refusal("read", endpoint);
            }
            return reading.apply(reply.data());
        });
    }

    private Answer kv2(String name, JsonNode data, Instant asked) {
        List<Answer.Kv2.Version> versions = new ArrayList<>();
        for (var entry : data.path("versions").properties()) {
            Instant stamp = Fields.time(entry.getValue(), "created_time");
            Instant deleted = Fields.optionalTime(entry.getValue(), "deletion_time");
            versions.add(new Answer.Kv2.Version(
                    Integer.parseInt(entry.getKey()),
                    stamp,
                    stamp.plus(shift.get()),
                    deleted == null ? null : deleted.plus(shift.get()),
                    entry.getValue().path("destroyed").asBoolean()));
        }
        versions.sort(Comparator.comparingInt(Answer.Kv2.Version::number));
        return new Answer.Kv2(name, data.path("current_version").asInt(), versions, asked);
    }

    /** Vault sorts the keys of what it returns, so equal data gives equal text. */
    private static Answer kv1(String path, JsonNode data, String key) {
        return new Answer.Current(
                path, hmac(key, path + "\n" + data), hmac(key, "key id").substring(0, 16), null, null, false, false);
    }

    private Answer rotation(String name, JsonNode data) {
        Instant stamp = Objects.requireNonNullElse(Fields.optionalTime(data, "last_vault_rotation"), Instant.EPOCH);
        return new Answer.Rotation(name, stamp, stamp.plus(shift.get()));
    }

    private static String hmac(String key, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(StandardCharsets.UTF_8), "HmacSHA256"));
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(StandardCharsets.UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has HmacSHA256", e);
        }
    }
}
