package io.leasewatch.core.plan;

import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.restart.RestartMethods;
import org.junit.jupiter.api.Test;

/** Which running images a forced deployment's pull is compared with. */
class ImagePullTest {
    private static final String IMAGE = "111111111111.dkr.ecr.us-east-1.amazonaws.com/app:prod";

    /** The pull of the first task's app. */
    private static ImagePull pull(ServiceFixture service) {
        JudgedService judged = service.withImage(IMAGE).holding(aKvSecret()).judged();
        JudgedTask task = judged.tasks().get(0);
        return ImagePull.of(task, RestartMethods.FORCED_DEPLOYMENT, judged).get(0);
    }

    @Test
    void aTaskThatReportsNoDigestIsTakenToRunThatOfItsSiblings() {
        assertThat(pull(aService().of(aTask(), aTask().running("sha256:1"))).running())
                .containsExactly("sha256:1");
    }

    @Test
    void tasksOfAnotherDefinitionDoNotMakeTheTagLookMoved() {
        var service = aService()
                .deploying()
                .of(aTask().running("sha256:1"), aTask().ofRevision(2).running("sha256:2"));

        assertThat(pull(service).running()).containsExactly("sha256:1");
    }

    @Test
    void anImageThatEcrWasNotAskedAboutIsInDoubt() {
        assertThat(pull(aService().of(aTask().running("sha256:1"))).doubt(Facts.NONE))
                .contains("ECR has not been asked");
    }
}
