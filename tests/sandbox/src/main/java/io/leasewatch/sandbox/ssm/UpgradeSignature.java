package io.leasewatch.sandbox.ssm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.java_websocket.handshake.ClientHandshake;

/** Checks the Signature Version 4 of a WebSocket upgrade, by working it out again. */
final class UpgradeSignature {
    private static final Pattern AUTHORIZATION = Pattern.compile("AWS4-HMAC-SHA256"
            + " Credential=(?<key>[^/]+)/(?<scope>\\d{8}/[a-z0-9-]+/ssmmessages/aws4_request),"
            + " ?SignedHeaders=(?<headers>(?:[^,]+;)?host;[^,]+), ?Signature=(?<signature>[0-9a-f]{64})");

    private UpgradeSignature() {}

    static boolean holds(ClientHandshake upgrade, Surroundings surroundings) {
        URI uri = URI.create(upgrade.getResourceDescriptor());
        String session = uri.getPath().substring(uri.getPath().lastIndexOf('/') + 1);
        Matcher claim = AUTHORIZATION.matcher(upgrade.getFieldValue("Authorization"));
        Optional<String> secret =
                claim.matches() ? surroundings.secretKey(claim.group("key"), session) : Optional.empty();
        if (secret.isEmpty()) {
            return false;
        }
        String request = String.join(
                "\n",
                "GET",
                uri.getRawPath(),
                Arrays.stream(Objects.toString(uri.getRawQuery(), "").split("&", -1))
                        .sorted()
                        .collect(joining("&")),
                Arrays.stream(claim.group("headers").split(";", -1))
                        .map(name -> name + ":" + upgrade.getFieldValue(name).strip() + "\n")
                        .collect(joining()),
                claim.group("headers"),
                hash(""));
        byte[] key = ("AWS4" + secret.get()).getBytes(UTF_8);
        for (String part : claim.group("scope").split("/", -1)) {
            key = hmac(key, part);
        }
        String signed = String.join(
                "\n", "AWS4-HMAC-SHA256", upgrade.getFieldValue("X-Amz-Date"), claim.group("scope"), hash(request));
        return HexFormat.of().formatHex(hmac(key, signed)).equals(claim.group("signature"));
    }

    private static String hash(String text) {
        return HexFormat.of().formatHex(Message.sha256(text.getBytes(UTF_8)));
    }

    private static byte[] hmac(byte[] key, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac.doFinal(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
