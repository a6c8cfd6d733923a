package io.leasewatch.cli.account;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.cli.Run;
import io.leasewatch.cli.audit.AuditCommand;
import io.leasewatch.cli.sweep.SweepCommand;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--account 111111111111,222222222222|add --assume-role NAME",
                "--account 1234|give its 12 digits",
                "--region us-east-1,,eu-west-1|--region is empty",
                "--region europe|write it like eu-west-1",
                "--assume-role arn:aws:iam::111111111111:role/reader|give the name",
                "--profile a,b --account 111111111111 --assume-role r|each profile is an account already",
                "--stack a --table b|give one of them"
            })
    void refusesOptionsThatNameNoClearSetOfPlaces(String line, String advice) {
        Run run = Run.of(new AuditCommand(), line.split(" ", -1));

        assertThat(run.err()).contains(advice);
        assertThat(run.status()).isEqualTo(2);
    }

    @Test
    void aCommandForOnePlaceRefusesSeveral() {
        assertThat(Run.of(new SweepCommand(), "--region", "us-east-1,eu-west-1").err())
                .contains("sweep works on one account and Region");
    }
}
