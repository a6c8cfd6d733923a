package io.leasewatch.adapters.vault;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Lazy;
import io.leasewatch.adapters.aws.AwsClients;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Builds the Vault client from the environment. Nothing is fetched until Vault is first asked something. */
public final class VaultSetup {
    private VaultSetup() {}

    /** Empty without {@code VAULT_ADDR}: there is no default address. */
    public static Optional<VaultClient> client(Configuration configuration, AwsClients aws, Clock clock) {
        return configuration.address("VAULT_ADDR").map(address -> {
            String namespace = configuration
                    .get("VAULT_NAMESPACE")
                    .map(VaultSetup::bare)
                    .filter(name -> !name.isEmpty())
                    .orElse(null);
            Optional<String> caFile =
                    configuration.get("VAULT_CACERT").map(file -> read(Path.of(file), "VAULT_CACERT"));
            var http = new Lazy<>(() -> httpClient(
                    caFile.or(() -> configuration.get("LEASEWATCH_VAULT_CA_ARN").map(aws::ownSecret))));
            return new VaultClient(new VaultHttp(address, namespace, http), login(configuration, aws), clock);
        });
    }

    /** The key of KV v1 digests; absent unless that was opted in to. */
    public static @Nullable Supplier<String> kv1Key(Configuration configuration, AwsClients aws) {
        return secret(configuration, "LEASEWATCH_KV1_KEY", "LEASEWATCH_KV1_KEY_ARN", aws)
                .map(Lazy::new)
                .orElse(null);
    }

    private static Login login(Configuration configuration, AwsClients aws) {
        String method = configuration.choice("LEASEWATCH_VAULT_AUTH", "token", "aws", "approle");
        String mount = bare(configuration.get("LEASEWATCH_VAULT_AUTH_MOUNT").orElse(method))
                .replaceFirst("^auth/", "");
        return switch (method) {
            case "aws" ->
                new AwsLogin(
                        mount,
                        configuration.get("LEASEWATCH_VAULT_ROLE").orElse("leasewatch"),
                        configuration.get("LEASEWATCH_VAULT_SERVER_ID").orElse(null),
                        configuration.get("LEASEWATCH_VAULT_STS_REGION").orElse(AwsLogin.GLOBAL_REGION),
                        aws.credentials());
            case "approle" ->
                Login.byAppRole(
                        mount,
                        configuration.require("LEASEWATCH_VAULT_ROLE", "set it to the AppRole's role id"),
                        secret(configuration, "LEASEWATCH_VAULT_SECRET_ID", "LEASEWATCH_VAULT_CREDENTIAL_ARN", aws)
                                .orElseThrow(() -> new UserError(
                                        "an AppRole login needs its secret id; set LEASEWATCH_VAULT_SECRET_ID")));
            default ->
                Login.byToken(secret(configuration, "VAULT_TOKEN", "LEASEWATCH_VAULT_CREDENTIAL_ARN", aws)
                        .orElse(() -> savedToken(configuration)));
        };
    }

    private static Optional<Supplier<String>> secret(
            Configuration configuration, String variable, String arnVariable, AwsClients aws) {
        Optional<Supplier<String>> given = configuration.get(variable).map(value -> () -> value);
        return given.or(() -> configuration.get(arnVariable).map(arn -> () -> aws.ownSecret(arn)));
    }

    /** Where {@code vault login} leaves it. */
    private static String savedToken(Configuration configuration) {
        return configuration
                .get("HOME")
                .map(home -> Path.of(home, ".vault-token"))
                .filter(Files::isReadable)
                .map(file -> read(file, "the saved Vault token").strip())
                .orElseThrow(() -> new Unavailable(
                        "there is no Vault token; run vault login, set VAULT_TOKEN, or set LEASEWATCH_VAULT_AUTH=aws"));
    }

    private static HttpClient httpClient(Optional<String> caBundle) {
        // A standby answers with a redirect during a change of leader. Vault Agent's proxy fails on HTTP/2.
        // Replies are small, and handing each to a thread of a pool costs a fifth of a large sweep's CPU time.
        HttpClient.Builder client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .executor(Runnable::run)
                .followRedirects(HttpClient.Redirect.NORMAL)
                .connectTimeout(Duration.ofSeconds(3));
        caBundle.map(VaultSetup::trusting).ifPresent(client::sslContext);
        return client.build();
    }

    /** The driver would load only a bundle's first certificate. */
    private static SSLContext trusting(String pem) {
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(
                            new ByteArrayInputStream(pem.replace("\uFEFF", "").getBytes(StandardCharsets.UTF_8)))) {
                store.setCertificateEntry("ca-" + store.size(), certificate);
            }
            if (store.size() == 0) {
                throw new GeneralSecurityException();
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new Unavailable("Vault's CA bundle holds no certificate that can be read; give it in PEM form");
        }
    }

    private static String read(Path file, String what) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UserError(what + " is " + file + ", which can't be read; correct the path, or its permissions");
        }
    }

    private static String bare(String path) {
        return path.replaceAll("^/+|/+$", "");
    }
}
