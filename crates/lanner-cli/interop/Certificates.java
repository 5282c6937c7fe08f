import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.FileReader;
import java.security.Security;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;

/** Bouncy Castle verifies what the example `certificates` wrote in the current directory. */
public class Certificates {
    public static void main(String[] arguments) throws Exception {
        Security.addProvider(new BouncyCastleProvider());
        var request = (PKCS10CertificationRequest) new PEMParser(new FileReader("request.pem")).readObject();
        var verifier = new JcaContentVerifierProviderBuilder().setProvider("BC").build(request.getSubjectPublicKeyInfo());
        require(request.isSignatureValid(verifier), "the request's signature is refused");

        var factory = CertificateFactory.getInstance("X.509", "BC");
        var root = (X509Certificate) factory.generateCertificate(new FileInputStream("root.pem"));
        root.verify(root.getPublicKey(), "BC");
        var chain = factory.generateCertificates(new FileInputStream("chain.pem")).toArray(X509Certificate[]::new);
        require(chain.length == 2, "the chain lacks a certificate");
        require(Arrays.equals(chain[0].getPublicKey().getEncoded(), request.getSubjectPublicKeyInfo().getEncoded()),
                "another key is certified");

        var trust = new PKIXParameters(Set.of(new TrustAnchor(root, null)));
        trust.setRevocationEnabled(false);
        var validator = CertPathValidator.getInstance("PKIX", "BC");
        validator.validate(factory.generateCertPath(List.of(chain)), trust);

        byte[] damaged = chain[0].getEncoded();
        damaged[damaged.length - 100] ^= 1;
        var forged = factory.generateCertificate(new ByteArrayInputStream(damaged));
        try {
            validator.validate(factory.generateCertPath(List.of(forged, chain[1])), trust);
        } catch (CertPathValidatorException expected) {
            return;
        }
        throw new AssertionError("a damaged signature is accepted");
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
