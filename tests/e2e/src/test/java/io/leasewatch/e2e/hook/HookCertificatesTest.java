package io.leasewatch.e2e.hook;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.leasewatch.core.receipt.FileCertificate;
import io.leasewatch.core.receipt.Render;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;

/** The reporter reads certificates with awk, so each answer is compared with the JDK's. */
class HookCertificatesTest extends InATask {
    private static final String LEAF = """
            -----BEGIN CERTIFICATE-----
            MIIBODCB36ADAgECAgQAirwBMAoGCCqGSM49BAMCMAwxCjAIBgNVBAMMAWEwHhcN
            MjYxMjI1MTcyMTA2WhcNMjcwMTI0MTcyMTA2WjAMMQowCAYDVQQDDAFhMFkwEwYH
            KoZIzj0CAQYIKoZIzj0DAQcDQgAECCTRzXFR6797Y+LMKiCvxatYxZjVHeG32xhi
            A/6Yq3DDCksTBxJ4WDpr++LiMoV7Uee/D/7zmAqGFLaYoTAfLKMvMC0wDAYDVR0T
            AQH/BAIwADAdBgNVHQ4EFgQUJx/5TuS1UMHMmaOhJd9u4Vu1AuIwCgYIKoZIzj0E
            AwIDSAAwRQIhAMQCkQL66aLamB1Huis39/9zMOT3oTdA+SwAqsH4Hy23AiBjNRlD
            cGdzqJC/ByfDXlOlk4+YUuCm+sXlE1r9BosoYQ==
            -----END CERTIFICATE-----
            """;

    @Test
    void findsACertificateHoweverItIsWrappedAndSendsNoKey() throws Exception {
        var root = roots().get(0);
        var key = KeyPairGenerator.getInstance("EC")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        var all = pem("PRIVATE KEY", key) + LEAF + pem("CERTIFICATE", root.getEncoded());
        var json = new TextNode(all).toString();
        var files = Map.of(
                "plain", all,
                "windows", "\uFEFF" + all.replace("\n", "\r\n"),
                "json", "{\"a-b\":" + json.replace("/", "\\/").replace("+", "\\u002B") + "}",
                "json-in-json", new TextNode(json).toString(),
                "env", "A=-1\nTLS=\"" + all.replace("\n", " ") + "\"\n",
                "yaml", "tls: |\n" + all.indent(2),
                "joined", "\0\1" + all.replace("-\n-", "--") + LEAF);
        for (var file : files.entrySet()) {
            render(file.getKey(), file.getValue());
        }
        startReporter();
        reported("plain");

        for (var name : files.keySet()) {
            assertThat(rendered(name).certificates()).as(name).containsExactly(expected(read(LEAF)), expected(root));
            assertThat(rendered(name).brokenCertificate()).as(name).isFalse();
        }
        assertThat(lastReceipt().findValues("certificates").toString())
                .matches("(until|from|serial|true|[\\[\\]{},\": 0-9a-fTZ-])++");
    }

    @Test
    void saysThatABlockIsBrokenAndReadsTheOthers() throws Exception {
        var key = KeyPairGenerator.getInstance("EC")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        var files = Map.of(
                "cut-short", LEAF + LEAF.substring(0, 200),
                "no-end", LEAF.substring(0, 200) + pem("PRIVATE KEY", key) + LEAF,
                "line-lost", LEAF.replaceFirst("\n.{64}\n(.{0,64}\n-)", "\n$1") + LEAF,
                "mislabelled-key", pem("CERTIFICATE", key) + LEAF,
                "empty", pem("CERTIFICATE", new byte[0]) + LEAF);
        for (var file : files.entrySet()) {
            render(file.getKey(), file.getValue());
        }
        startReporter();
        reported("empty");

        for (var name : files.keySet()) {
            assertThat(rendered(name).certificates()).as(name).containsExactly(expected(read(LEAF)));
            assertThat(rendered(name).brokenCertificate()).as(name).isTrue();
        }
    }

    @Test
    void readsRealAuthoritiesAndLeavesATrustBundleOut() throws Exception {
        var roots = roots();
        var bundle = new StringBuilder();
        for (var root : roots) {
            bundle.append(pem("CERTIFICATE", root.getEncoded()));
        }
        render("bundle", bundle + LEAF);
        for (int i = 0; i < 10; i++) {
            render("root" + i, pem("CERTIFICATE", roots.get(i).getEncoded()));
        }
        startReporter();
        reported("bundle");

        assertThat(rendered("bundle").certificates()).containsExactly(expected(read(LEAF)));
        assertThat(rendered("bundle").brokenCertificate()).isFalse();
        for (int i = 0; i < 10; i++) {
            assertThat(rendered("root" + i).certificates()).containsExactly(expected(roots.get(i)));
        }
    }

    @Test
    void keepsTheLeavesThatEndFirstAndTheCertificateThatWasLoaded() throws Exception {
        render("tls", LEAF);
        hook("exec", "--", "true");
        startReporter();
        reported("tls");
        var leaves = new ArrayList<String>();
        for (int year = 49; year > 39; year--) {
            leaves.add(endingIn(year));
        }

        for (var content : List.of("between", "again", String.join("", leaves))) {
            var before = reported("tls").at("/rendered/digest");
            render("tls", content);
            reported("tls", file -> !file.at("/rendered/digest").equals(before));
        }

        var file = parsed().files().get(0);
        assertThat(file.loads().get(0).render().certificates()).containsExactly(expected(read(LEAF)));
        assertThat(file.rendered().certificates())
                .map(certificate -> certificate.notAfter().toString().substring(0, 4))
                .containsExactly("2040", "2041", "2042", "2043", "2044", "2045", "2046", "2047");
    }

    @Test
    void readsDerAndJavaKeyStoresAndSaysWhichStoreItCannotRead() throws Exception {
        var root = roots().get(0);
        var key = KeyPairGenerator.getInstance("EC").generateKeyPair().getPrivate();
        char[] password = "changeit".toCharArray();
        for (var type : List.of("JKS", "JCEKS", "PKCS12")) {
            var store = KeyStore.getInstance(type);
            store.load(null, null);
            store.setKeyEntry("server", key, password, new Certificate[] {read(LEAF)});
            store.setCertificateEntry("root", root);
            if (type.equals("JCEKS")) {
                store.setKeyEntry("secret", new SecretKeySpec(new byte[16], "AES"), password, null);
            }
            var bytes = new ByteArrayOutputStream();
            store.store(bytes, password);
            replace(type, bytes.toByteArray());
        }
        replace("der", read(LEAF).getEncoded());
        replace("der-key", key.getEncoded());
        render("pem-key", pem("PRIVATE KEY", key.getEncoded()));
        startReporter();

        assertThat(reported("PKCS12").at("/rendered/store").asText()).isEqualTo("pkcs12");
        assertThat(lastReceipt().findValues("store"))
                .as("one render, which is also the first")
                .hasSize(2);
        assertThat(rendered("der").certificates()).containsExactly(expected(read(LEAF)));
        for (var store : List.of("JKS", "JCEKS")) {
            assertThat(rendered(store).certificates()).as(store).containsExactly(expected(read(LEAF)), expected(root));
        }
        assertThat(reported("der-key").get("rendered").has("certificates")).isFalse();
        assertThat(reported("pem-key").at("/rendered/key").asBoolean()).isTrue();
        assertThat(reported("der").get("rendered").has("key")).isFalse();
    }

    private Render rendered(String name) {
        return parsed().file(secrets + "/" + name).orElseThrow().rendered();
    }

    /** The leaf with another year in its second UTCTime. Nothing here checks a signature. */
    private static String endingIn(int year) throws GeneralSecurityException {
        var hex = HexFormat.of();
        var der = hex.formatHex(read(LEAF).getEncoded());
        var digits = hex.formatHex(String.valueOf(year).getBytes(US_ASCII));
        return pem("CERTIFICATE", hex.parseHex(der.replaceFirst("5a170d....", "5a170d" + digits)));
    }

    private static List<X509Certificate> roots() throws GeneralSecurityException {
        var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init((KeyStore) null);
        return Stream.of(((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers())
                .sorted(Comparator.comparing(X509Certificate::getNotAfter))
                .toList();
    }

    private static String pem(String label, byte[] der) {
        var body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }

    private static X509Certificate read(String pem) throws GeneralSecurityException {
        return (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(pem.getBytes(US_ASCII)));
    }

    private static FileCertificate expected(X509Certificate certificate) {
        BigInteger serial = certificate.getSerialNumber();
        var digits = serial.toString(16);
        return new FileCertificate(
                (digits.length() % 2 == 0 ? digits : "0" + digits).replaceAll("(..)(?=.)", "$1:"),
                certificate.getNotBefore().toInstant(),
                certificate.getNotAfter().toInstant(),
                certificate.getBasicConstraints() >= 0 || certificate.getVersion() == 1);
    }
}
