package io.leasewatch.cli.account;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.leasewatch.adapters.Configuration;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.interfaces.ECPrivateKey;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SDK finds profiles and tokens through the environment, so one child JVM tries each against a loopback AWS. */
class ProfilesTest {
    private static final String SESSION = "arn:aws:iam::123456789012:user/dev";
    private static final String CONFIG = """
            [sso-session work]
            sso_region = us-east-1
            sso_start_url = https://example.com/start
            [sso-session ended]
            sso_region = us-east-1
            sso_start_url = https://example.com/start
            [profile sso]
            sso_session = work
            sso_account_id = 123456789012
            sso_role_name = Reader
            [profile sso-forbidden]
            sso_session = work
            sso_account_id = 123456789012
            sso_role_name = Admin
            [profile sso-ended]
            sso_session = ended
            sso_account_id = 123456789012
            sso_role_name = Reader
            [profile login]
            login_session = %s
            [profile login-ended]
            login_session = arn:aws:iam::123456789012:user/other
            [profile role]
            role_arn = arn:aws:iam::123456789012:role/closed
            source_profile = sso
            [profile role-ended]
            role_arn = arn:aws:iam::123456789012:role/closed
            source_profile = sso-ended
            [profile mfa]
            role_arn = arn:aws:iam::123456789012:role/closed
            source_profile = sso
            mfa_serial = arn:aws:iam::123456789012:mfa/dev
            [profile process]
            credential_process = echo hunter2
            """.formatted(SESSION);

    private static List<String> answers;

    /** Prints who each profile is, or why it is nobody. */
    static final class Child {
        public static void main(String[] profiles) {
            for (String profile : profiles) {
                Map<String, String> variables = new HashMap<>(System.getenv());
                variables.put("AWS_PROFILE", profile);
                try {
                    System.out.println(
                            profile + ": " + new Login(Configuration.from(variables), null, null, null, null).caller());
                } catch (Unavailable e) {
                    System.out.println(profile + ": " + e.getMessage());
                }
            }
        }
    }

    @BeforeAll
    static void tryEachProfile(@TempDir Path home) throws Exception {
        saveProfiles(home);
        HttpServer aws = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        aws.createContext("/", ProfilesTest::answer);
        aws.start();
        try {
            var child = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Child.class.getName(),
                    "sso",
                    "sso-forbidden",
                    "sso-ended",
                    "login",
                    "login-ended",
                    "role",
                    "role-ended",
                    "mfa",
                    "process",
                    "missing");
            child.environment().clear();
            child.environment()
                    .putAll(Map.of(
                            "HOME",
                            home.toString(),
                            "AWS_REGION",
                            "us-east-1",
                            "AWS_EC2_METADATA_DISABLED",
                            "true",
                            "AWS_ENDPOINT_URL",
                            "http://127.0.0.1:" + aws.getAddress().getPort()));
            answers = new String(
                            child.redirectErrorStream(true)
                                    .start()
                                    .getInputStream()
                                    .readAllBytes(),
                            UTF_8)
                    .lines()
                    .toList();
        } finally {
            aws.stop(0);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sso           | signed with FROMSSO
            login         | signed with FROMLOGIN
            sso-ended     | profile "sso-ended" is not logged in, or its session has expired; run: aws sso login --profile sso-ended
            role-ended    | aws sso login --profile sso-ended
            login-ended   | aws login --profile login-ended
            sso-forbidden | has no access to its account and role (ForbiddenException)
            role          | could not assume its role (AccessDenied)
            mfa           | aws configure export-credentials --profile mfa
            process       | its credential_process
            missing       | the profile "missing" does not exist
            """)
    void aProfileWorksOrItsRealFaultIsNamed(String profile, String expected) {
        assertThat(answers)
                .anySatisfy(line -> assertThat(line).startsWith(profile + ": ").contains(expected));
        assertThat(answers).noneMatch(line -> line.contains("hunter2"));
    }

    /** Both cached logins have run out, so the SDK must refresh them. */
    private static void saveProfiles(Path home) throws IOException, GeneralSecurityException {
        Path sso = Files.createDirectories(home.resolve(".aws/sso/cache"));
        Path login = Files.createDirectories(home.resolve(".aws/login/cache"));
        Files.writeString(home.resolve(".aws/config"), CONFIG);
        Files.writeString(sso.resolve(cacheName("SHA-1", "work")), """
                {"accessToken": "old", "expiresAt": "2020-01-01T00:00:00Z", "refreshToken": "r", "clientId": "c",
                 "clientSecret": "s", "registrationExpiresAt": "2999-01-01T00:00:00Z", "region": "us-east-1",
                 "startUrl": "https://example.com/start"}""");
        Files.writeString(login.resolve(cacheName("SHA-256", SESSION)), """
                {"accessToken": {"accessKeyId": "OLD", "secretAccessKey": "s", "sessionToken": "t",
                                 "accountId": "123456789012", "expiresAt": "2020-01-01T00:00:00Z"},
                 "tokenType": "aws_sigv4", "clientId": "arn:aws:signin:::devtools/same-device", "refreshToken": "r",
                 "idToken": "i", "dpopKey": %s}""".formatted(Json.write(newKey())));
    }

    private static String cacheName(String hash, String session) throws GeneralSecurityException {
        return HexFormat.of().formatHex(MessageDigest.getInstance(hash).digest(session.getBytes(UTF_8))) + ".json";
    }

    /** A P-256 key in the form of RFC 5915, as aws login saves it. */
    private static String newKey() throws GeneralSecurityException {
        var generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair pair = generator.generateKeyPair();
        byte[] encoded = pair.getPublic().getEncoded();
        String point = HexFormat.of().formatHex(Arrays.copyOfRange(encoded, encoded.length - 65, encoded.length));
        String der = "30770201010420%064xa00a06082a8648ce3d030107a144034200%s"
                .formatted(((ECPrivateKey) pair.getPrivate()).getS(), point);
        return "-----BEGIN EC PRIVATE KEY-----\n"
                + Base64.getEncoder().encodeToString(HexFormat.of().parseHex(der)) + "\n-----END EC PRIVATE KEY-----\n";
    }

    private static void answer(HttpExchange call) throws IOException {
        String target = call.getRequestURI().toString();
        String body = new String(call.getRequestBody().readAllBytes(), UTF_8);
        if (target.equals("/token")) {
            reply(call, 200, "{\"accessToken\": \"new\", \"expiresIn\": 3600, \"refreshToken\": \"r\"}");
        } else if (target.equals("/v1/token")) {
            reply(call, 200, """
                    {"accessToken": {"accessKeyId": "FROMLOGIN", "secretAccessKey": "s", "sessionToken": "t"},
                     "tokenType": "aws_sigv4", "expiresIn": 900, "refreshToken": "r"}""");
        } else if (target.contains("role_name=Reader")
                && "new".equals(call.getRequestHeaders().getFirst("x-amz-sso_bearer_token"))) {
            reply(call, 200, """
                    {"roleCredentials": {"accessKeyId": "FROMSSO", "secretAccessKey": "s", "sessionToken": "t", "expiration": 32503680000000}}""");
        } else if (target.startsWith("/federation/credentials")) {
            call.getResponseHeaders().add("x-amzn-ErrorType", "ForbiddenException");
            reply(call, 403, "{\"message\": \"hunter2\"}");
        } else if (body.contains("Action=GetCallerIdentity")) {
            String key =
                    call.getRequestHeaders().getFirst("Authorization").replaceFirst(".*Credential=(\\w+)/.*", "$1");
            reply(
                    call,
                    200,
                    "<GetCallerIdentityResponse><GetCallerIdentityResult><Arn>signed with " + key
                            + "</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>");
        } else {
            reply(
                    call,
                    403,
                    "<ErrorResponse><Error><Code>AccessDenied</Code><Message>hunter2</Message></Error></ErrorResponse>");
        }
    }

    private static void reply(HttpExchange call, int status, String body) throws IOException {
        try (call) {
            byte[] bytes = body.getBytes(UTF_8);
            call.sendResponseHeaders(status, bytes.length);
            call.getResponseBody().write(bytes);
        }
    }
}
