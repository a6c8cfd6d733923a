package io.leasewatch.adapters.vault;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.SdkHttpRequest;

/** The sandbox's STS checks no signature, so this works one out again from the steps that AWS publishes. */
class AwsLoginTest {
    private static SdkHttpRequest signed(String region) {
        return new AwsLogin(
                        "aws",
                        "leasewatch",
                        "vault.test",
                        region,
                        StaticCredentialsProvider.create(AwsSessionCredentials.create("KEY", "secret", "session")))
                .signed();
    }

    @Test
    void signsTheServerIdAndTheBodyThatVaultWillSend() throws GeneralSecurityException {
        SdkHttpRequest request = signed("eu-west-1");
        Function<String, String> header =
                name -> request.firstMatchingHeader(name).orElseThrow();
        String names = header.apply("Authorization").replaceAll(".*SignedHeaders=([^,]+),.*", "$1");
        String headers = Arrays.stream(names.split(";"))
                .map(name -> name + ":" + header.apply(name) + "\n")
                .collect(Collectors.joining());
        String canonical = String.join(
                "\n", "POST", "/", "", headers, names, sha256("Action=GetCallerIdentity&Version=2011-06-15"));
        List<String> scope = List.of(header.apply("X-Amz-Date").substring(0, 8), "eu-west-1", "sts", "aws4_request");
        byte[] key = "AWS4secret".getBytes(StandardCharsets.UTF_8);
        for (String part : scope) {
            key = hmac(key, part);
        }
        byte[] signature = hmac(
                key,
                String.join(
                        "\n",
                        "AWS4-HMAC-SHA256",
                        header.apply("X-Amz-Date"),
                        String.join("/", scope),
                        sha256(canonical)));

        assertThat(names).contains("host", "x-vault-aws-iam-server-id", "x-amz-security-token");
        assertThat(header.apply("Authorization"))
                .endsWith("Signature=" + HexFormat.of().formatHex(signature));
    }

    @Test
    void addressesVaultsDefaultEndpointUnlessGivenARegion() {
        assertThat(signed("us-east-1").host()).isEqualTo("sts.amazonaws.com");
        assertThat(signed("eu-west-1").host()).isEqualTo("sts.eu-west-1.amazonaws.com");
    }

    private static String sha256(String text) throws GeneralSecurityException {
        return HexFormat.of()
                .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
    }

    private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(text.getBytes(StandardCharsets.UTF_8));
    }
}
