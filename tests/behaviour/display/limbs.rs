//! The two-bone solver.

use crate::rig::*;

#[test]
fn it_keeps_its_bones_and_gets_as_near_as_they_allow_with_the_joint_on_the_side_asked() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let [root, upper, lower, offset, bend] =
            [(); 5].map(|()| any_direction(&mut rng) * between(&mut rng, 0.1, 1.0));
        let limb = Limb::new(root, root + upper, root + upper + lower);
        let bent = limb.reaching(root + 1.5 * offset, bend).unwrap();
        assert_near(bent.joint.distance(root), upper.length(), 1.0e-3);
        assert_near(bent.end.distance(bent.joint), lower.length(), 1.0e-3);
        let span =
            (1.5 * offset.length()).clamp((upper.length() - lower.length()).abs(), upper.length() + lower.length());
        assert_at(bent.end, root + offset.normalize() * span, 1.0e-4);
        assert!((bent.joint - root).dot(bend.reject_from(offset)) > -1.0e-4);
        let [first, second] = limb.turns_to(bent);
        assert_at(root + first * upper + second * lower, bent.end, 2.0e-3);
    }
}

#[test]
fn a_limb_with_no_length_or_no_way_to_bend_stays_finite_and_a_bad_target_is_an_error() {
    for (joint, end, target, bend) in [
        (Vector::ZERO, Vector::ZERO, Vector::X, Vector::Z),
        (Vector::Y, Vector::ZERO, Vector::ZERO, Vector::ZERO),
        (Vector::Y, Vector::Y * 2.0, Vector::Y, Vector::Y),
    ] {
        let limb = Limb::new(Vector::ZERO, joint, end);
        let bent = limb.reaching(target, bend).unwrap();
        assert_near(bent.joint.length(), joint.length(), 1.0e-5);
        assert!(bent.end.is_finite() && limb.turns_to(bent).iter().all(|turn| turn.is_normalized()));
        assert_names(limb.reaching(Vector::NAN, bend), "target");
    }
}
