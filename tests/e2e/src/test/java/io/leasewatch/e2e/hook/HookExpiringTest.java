package io.leasewatch.e2e.hook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Credentials that are signed anew at each render, and carry their own end. */
class HookExpiringTest extends InATask {
    /** ssh-keygen signed three kinds of key for the first twelve hours of 2027, and the last one for ever. */
    @Test
    void reportsWhenAnSshCertificateEndsAndNothingOfItsValue() throws Exception {
        List<String> certificates;
        try (var in = getClass().getResourceAsStream("ssh-certificates.txt")) {
            certificates = new String(in.readAllBytes(), UTF_8).lines().toList();
        }
        for (int i = 0; i < certificates.size(); i++) {
            render("ssh" + i, certificates.get(i) + "\n");
        }
        startReporter();

        for (int i = 0; i < 3; i++) {
            assertThat(Instant.ofEpochSecond(expiring("ssh" + i).path("from").asLong()))
                    .isEqualTo("2027-01-01T00:00:00Z");
            assertThat(Instant.ofEpochSecond(expiring("ssh" + i).path("until").asLong()))
                    .isEqualTo("2027-01-01T12:00:00Z");
        }
        assertThat(expiring("ssh3").isMissingNode()).isTrue();
        assertThat(lastReceipt().toString()).doesNotContain("AAAA");
    }

    @Test
    void tellsANewTokenFromAChangeToTheRestOfTheFile() throws Exception {
        var early = jwt("{\"sub\":\"a?>~~~\",\"iat\":1800000000,\"exp\": 1800003600}");
        var late = jwt("{\"exp\":4102444800,\"iat\":1800000300}");
        render("first", "A=" + late + " " + early + "\nB=1\n");
        render("signed-anew", "A=" + late + " " + late + "\nB=1\n");
        render("changed", "A=" + late + " " + early + "\nB=2\n");
        render("endless", jwt("{\"sub\":\"a\"}"));
        startReporter();

        assertThat(expiring("first").toString()).matches("\\{.from.:1800000000,.until.:1800003600,.rest.:.\\w{64}.}");
        assertThat(expiring("signed-anew").path("until").asLong()).isEqualTo(4102444800L);
        assertThat(expiring("first").get("rest"))
                .isEqualTo(expiring("signed-anew").get("rest"))
                .isNotEqualTo(expiring("changed").get("rest"));
        assertThat(expiring("endless").isMissingNode()).isTrue();
        assertThat(lastReceipt().toString()).doesNotContain("eyJ");
    }

    private JsonNode expiring(String name) {
        return reported(name).at("/rendered/expiring");
    }

    private static String jwt(String claims) {
        var base64 = Base64.getUrlEncoder().withoutPadding();
        return base64.encodeToString("{\"alg\":\"RS256\"}".getBytes(UTF_8)) + "."
                + base64.encodeToString(claims.getBytes(UTF_8)) + ".c2ln-_";
    }
}
