package io.leasewatch.sandbox.ssm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Gives AWS's client one data key. That client has no setting for KMS's endpoint, so this is its HTTPS proxy, and
 * answers the call itself. It forwards nothing.
 */
final class LoopbackKms implements AutoCloseable {
    private static final String PASSWORD = "testing";

    private final ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final byte[] key = AgentKeys.random(64);
    private final CompletableFuture<JsonNode> asked = new CompletableFuture<>();
    private final Path certificate;

    LoopbackKms(Path directory) throws Exception {
        Path file = directory.resolve("kms.p12");
        List<String> keytool =
                new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool", "-genkeypair"));
        keytool.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD, "-alias", "kms", "-keyalg", "EC"));
        keytool.addAll(List.of("-dname", "CN=test", "-ext", "SAN=dns:kms.us-east-1.amazonaws.com"));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        String base64 = Base64.getMimeEncoder()
                .encodeToString(store.getCertificate("kms").getEncoded());
        certificate = Directories.write(
                directory.resolve("kms.pem"),
                "-----BEGIN CERTIFICATE-----\n" + base64 + "\n-----END CERTIFICATE-----\n");
        var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(store, PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);
        new Thread(new FutureTask<>(() -> asked.complete(serve(tls)))).start();
    }

    Map<String, String> environment() {
        return Map.of(
                "HTTPS_PROXY", "http://127.0.0.1:" + proxy.getLocalPort(), "AWS_CA_BUNDLE", certificate.toString());
    }

    /** As KMS does, it insists on the context that the key was made under. */
    JsonNode decrypt(JsonNode request) {
        if (!request.path("EncryptionContext").equals(asked.join().path("EncryptionContext"))
                || !request.path("CiphertextBlob").asText().equals("d3JhcHBlZA==")) {
            throw new IllegalStateException("InvalidCiphertextException");
        }
        return Json.object().put("Plaintext", key);
    }

    private JsonNode serve(SSLContext tls) throws IOException {
        try (Socket tunnel = proxy.accept()) {
            head(tunnel.getInputStream());
            tunnel.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
            try (Socket client = tls.getSocketFactory().createSocket(tunnel, null, true)) {
                String length = head(client.getInputStream()).replaceFirst("(?si).*content-length: (\\d+).*", "$1");
                JsonNode request =
                        Json.parse(new String(client.getInputStream().readNBytes(Integer.parseInt(length)), US_ASCII));
                String body = Json.object()
                        .put("Plaintext", key)
                        .put("CiphertextBlob", "d3JhcHBlZA==")
                        .toString();
                client.getOutputStream()
                        .write(("HTTP/1.1 200 OK\r\nContent-Length: " + body.length() + "\r\n\r\n" + body)
                                .getBytes(US_ASCII));
                return request;
            }
        }
    }

    private static String head(InputStream in) throws IOException {
        var head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append(Character.toString(in.read()));
        }
        return head.toString();
    }

    @Override
    public void close() throws IOException {
        proxy.close();
    }
}
