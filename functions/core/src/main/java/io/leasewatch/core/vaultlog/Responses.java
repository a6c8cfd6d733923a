package io.leasewatch.core.vaultlog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Json;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says what a successful response gave its caller. */
final class Responses {
    private static final String HASHED = "hmac-sha256:";

    private static final Pattern PIN = Pattern.compile("[?&]version=0*[1-9]");
    private static final Pattern SERIAL = Pattern.compile("[0-9a-f]{2}([:-][0-9a-f]{2}){0,31}");
    private static final Pattern ISSUES_CERTIFICATE = Pattern.compile(".+/(issue|sign|sign-verbatim)/[^/]+");
    private static final Pattern CREATES_TOKEN = Pattern.compile("auth/token/create(-orphan|/.+)?");

    /** Engines whose responses are data that was worked on, or a code for one use, and no credential. */
    private static final Set<String> GIVE_NO_CREDENTIAL =
            Set.of("transit", "transform", "totp", "gcpkms", "keymgmt", "pki", "identity", "ns_identity");

    /** Paths at which an engine describes itself. */
    private static final Pattern SETTINGS =
            Pattern.compile("/((static-)?roles?|rolesets?|config|public_key|verify|lookup|rotate-\\w+)(/|$)");

    private static final Pattern IDENTITY_TOKEN = Pattern.compile("identity/oidc/token/.+");
    private static final List<String> NAMES = List.of("common_name", "alt_names", "ip_sans", "uri_sans", "other_sans");

    /** A year far ahead, past which a certificate's end is not a time. */
    private static final long LATEST_END = 253_402_300_799L;

    private Responses() {}

    /** Null if the response gave no secret, as for a 404, a renewal or a read of metadata. */
    static @Nullable Read read(Entry entry, String path, Instant at) {
        if (path.startsWith("auth/")) {
            return CREATES_TOKEN.matcher(path).matches() ? Read.of(Read.Kind.CHILD_TOKEN, path, at, null) : null;
        }
        if (path.startsWith("sys/") || path.startsWith("cubbyhole/") || path.length() > VaultPath.LONGEST) {
            return null;
        }
        if (entry.wrapped) {
            return Read.of(Read.Kind.WRAPPED, path, at, null);
        }
        boolean mayGiveASecret = isKv(entry)
                ? entry.operation.equals("read") && (entry.hasSecret || path.contains("/data/"))
                : mayGiveACredential(entry, path);
        if (entry.lacksData && mayGiveASecret && entry.leaseId.isEmpty()) {
            return Read.of(Read.Kind.DATA_EXCLUDED, path, at, null);
        }
        if (isKv(entry)) {
            return entry.operation.equals("read") ? kv(entry, path, at) : null;
        }
        JsonNode data = entry.responseData.get();
        LeaseId lease = entry.leaseId.isEmpty() ? null : new LeaseId(entry.leaseId);
        long end = data.path("expiration").asLong();
        if (data.has("certificate")
                && end > 0
                && end <= LATEST_END
                && ISSUES_CERTIFICATE.matcher(path).matches()) {
            String serial = data.path("serial_number").asText();
            return new Read(
                    Read.Kind.CERTIFICATE,
                    path,
                    at,
                    lease,
                    0,
                    false,
                    digest(data.path("certificate")),
                    Instant.ofEpochSecond(end),
                    SERIAL.matcher(serial).matches() ? serial : null,
                    digest(data.path("serial_number")),
                    null,
                    subject(entry.requestData.get()),
                    false);
        }
        if (lease != null) {
            return Read.lease(path, at, lease);
        }
        if (data.has("last_vault_rotation") && data.has("password")) {
            return Read.staticRole(
                    path,
                    at,
                    digest(data.path("password")),
                    time(data.path("last_vault_rotation").asText()));
        }
        String digest =
                mayGiveASecret && !data.has("error") && !data.has("http_status_code") ? digest(hashedPart(data)) : null;
        boolean madeAnew =
                !entry.operation.equals("read") || IDENTITY_TOKEN.matcher(path).matches();
        return digest == null ? null : Read.of(Read.Kind.UNDATED, path, at, madeAnew ? null : digest);
    }

    private static boolean mayGiveACredential(Entry entry, String path) {
        return Set.of("read", "update", "create").contains(entry.operation)
                && (IDENTITY_TOKEN.matcher(path).matches()
                        || (entry.mountType.equals("pki")
                                && ISSUES_CERTIFICATE.matcher(path).matches())
                        || !(GIVE_NO_CREDENTIAL.contains(entry.mountType)
                                || SETTINGS.matcher(
                                                path.startsWith(entry.mountPoint)
                                                        ? "/" + path.substring(entry.mountPoint.length())
                                                        : path)
                                        .find()));
    }

    /** A number beside a credential, such as its TTL, changes while the credential does not. */
    private static JsonNode hashedPart(JsonNode data) {
        ObjectNode hashed = Json.MAPPER.createObjectNode();
        data.properties().stream()
                .filter(field -> !field.getValue().isNumber())
                .forEach(field -> hashed.set(field.getKey(), field.getValue()));
        return hashed;
    }

    private static @Nullable String subject(JsonNode request) {
        return digest(Json.MAPPER
                .createArrayNode()
                .addAll(NAMES.stream().map(request::path).toList()));
    }

    private static boolean hasNumber(JsonNode node) {
        return node.isNumber() || node.valueStream().anyMatch(Responses::hasNumber);
    }

    /** Names the caller's token by a digest, since a device with {@code log_raw} writes the token itself. */
    static @Nullable String tokenOf(Entry entry) {
        return entry.token.isEmpty() ? null : sha256(entry.token).substring(0, 16);
    }

    /** The term that a login or a renewal granted. Null if the entry does not show it. */
    static @Nullable Token granted(Entry entry, Instant at, boolean login) {
        Instant issuedAt = login ? at : time(entry.tokenIssuedAt);
        return issuedAt == null || entry.grant == 0
                ? null
                : new Token(
                        issuedAt, Math.max(entry.tokenTtl, login ? entry.grant : 0), at, entry.grant, entry.batchToken);
    }

    private static @Nullable Read kv(Entry entry, String path, Instant at) {
        JsonNode data = entry.responseData.get();
        if (entry.hasSecret) {
            return Read.of(Read.Kind.KV1, path, at, digest(data));
        }
        int version = data.path("metadata").path("version").asInt();
        if (version <= 0 || !data.path("data").isObject()) {
            return null;
        }
        boolean pinned = entry.uri.isEmpty()
                ? entry.requestData.get().has("version")
                : PIN.matcher(entry.uri).find();
        return Read.kv2(path, at, version, pinned, digest(data.path("data")), hasNumber(data.path("data")));
    }

    /** Whether a read for which {@link #read} found no secret was told that a KV secret is not there, or is deleted. */
    static boolean missed(Entry entry, String path) {
        if (!isKv(entry)
                || !entry.operation.equals("read")
                || path.length() > VaultPath.LONGEST
                || PIN.matcher(entry.uri).find()) {
            return false;
        }
        JsonNode data = entry.responseData.get();
        return data.isMissingNode() || data.path("http_status_code").asInt() == 404;
    }

    /** The path of the secret that this entry made readable with no new version: a first KV v1 write, or an undelete. */
    static @Nullable String appeared(Entry entry, String path) {
        if (!isKv(entry)
                || entry.operation.equals("read")
                || !entry.responseData.get().isMissingNode()) {
            return null;
        }
        if (entry.operation.equals("update") && path.contains("/undelete/")) {
            return path.replaceFirst("/undelete/", "/data/");
        }
        return entry.operation.equals("create") ? path : null;
    }

    /** The KV v2 version that this entry wrote. A patch has only some of the keys, so it has no digest. */
    static KvHistory.@Nullable Seen write(Entry entry, Instant at) {
        int version = isKv(entry) && Set.of("create", "update", "patch").contains(entry.operation)
                ? entry.responseData.get().path("version").asInt()
                : 0;
        return version <= 0
                ? null
                : new KvHistory.Seen(
                        version,
                        true,
                        entry.operation.equals("patch")
                                ? null
                                : digest(entry.requestData.get().path("data")),
                        at,
                        false);
    }

    /** The digest of the hashed serial that this entry revoked, as a read of that certificate has it. */
    static @Nullable String revoked(Entry entry, String path) {
        return entry.mountType.equals("pki") && (path.endsWith("/revoke") || path.endsWith("/revoke-with-key"))
                ? digest(entry.requestData.get().path("serial_number"))
                : null;
    }

    static boolean isKv(Entry entry) {
        return entry.mountType.equals("kv") || entry.mountType.equals("generic");
    }

    /** A shipper that rewrites the time may put a space for the T, or leave the colon out of the offset. */
    static @Nullable Instant time(String text) {
        try {
            return Instant.parse(
                    text.endsWith("Z")
                            ? text.replace(' ', 'T')
                            : text.replace(' ', 'T').replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2"));
        } catch (DateTimeException e) {
            return null;
        }
    }

    /**
     * Null unless Vault hashed something in the data. Numbers are in clear, so the digest of a secret that has only
     * numbers could be used to guess it.
     */
    private static @Nullable String digest(JsonNode data) {
        var text = new StringBuilder();
        appendInKeyOrder(data, text);
        return text.indexOf(HASHED) < 0 ? null : sha256(text.toString());
    }

    private static String sha256(String text) {
        try {
            byte[] sum = MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(sum, 0, 16);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    /** A shipper that parses an entry may write its keys in any order. Lengths keep different data from looking alike. */
    private static void appendInKeyOrder(JsonNode node, StringBuilder text) {
        text.append(node.getNodeType()).append(node.size()).append(':');
        if (node.isObject()) {
            List<Map.Entry<String, JsonNode>> fields = new ArrayList<>(node.properties());
            fields.sort(Map.Entry.comparingByKey());
            for (var field : fields) {
                text.append(field.getKey().length()).append(':').append(field.getKey());
                appendInKeyOrder(field.getValue(), text);
            }
        } else if (node.isArray()) {
            node.forEach(item -> appendInKeyOrder(item, text));
        } else {
            text.append(node.asText().length()).append(':').append(node.asText());
        }
    }
}
