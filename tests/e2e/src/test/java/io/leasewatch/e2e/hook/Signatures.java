package io.leasewatch.e2e.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Checks Signature Version 4 as a service does, with nothing from curl. */
final class Signatures {
    private static final Pattern AUTHORIZATION =
            Pattern.compile("AWS4-HMAC-SHA256 Credential=(\\w+)/(\\S+), ?SignedHeaders=(\\S+), ?Signature=(\\w+)");

    private Signatures() {}

    /** The credential scope, if the request is rightly signed. */
    static Optional<String> verify(HttpExchange request, byte[] body, String accessKey, String secretKey) {
        var headers = request.getRequestHeaders();
        var parts = AUTHORIZATION.matcher(String.valueOf(headers.getFirst("Authorization")));
        if (!parts.matches() || !parts.group(1).equals(accessKey)) {
            return Optional.empty();
        }
        var scope = parts.group(2);
        var signed = List.of(parts.group(3).split(";", -1));
        var canonical = new StringBuilder(
                request.getRequestMethod() + "\n" + request.getRequestURI().getRawPath() + "\n\n");
        signed.forEach(name -> canonical.append(name + ":" + headers.getFirst(name) + "\n"));
        canonical.append("\n" + parts.group(3) + "\n" + sha256(body));
        var key = ("AWS4" + secretKey).getBytes(UTF_8);
        for (var step : scope.split("/", -1)) {
            key = hmac(key, step);
        }
        var digest = sha256(canonical.toString().getBytes(UTF_8));
        var signature = hmac(key, String.join("\n", "AWS4-HMAC-SHA256", headers.getFirst("X-Amz-Date"), scope, digest));
        var right =
                signed.contains("host") && HexFormat.of().formatHex(signature).equals(parts.group(4));
        return right ? Optional.of(scope) : Optional.empty();
    }

    static String sha256(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] hmac(byte[] key, String text) {
        try {
            var mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac.doFinal(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
