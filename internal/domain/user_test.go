package domain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/internal/domain"
)

func TestParseMobile_AcceptsCommonFormats(t *testing.T) {
	for _, input := range []string{
		"13800000003", " 138 0000 0003 ", "138-0000-0003", "138.0000.0003", "+8613800000003", "+86 138 0000 0003",
		"(+86) 13800000003", "8613800000003", "86-13800000003", "0086 13800000003",
		"013800000003", "＋８６　１３８０００００００３",
		"138\u00a00000\u00a00003",
		"\u202d138 0000 0003\u202c", "+86\u202d138 0000 0003\u202c", "138\u20110000\u20110003", "138\t0000\t0003",
		"13800000003\ufe0f", "1\ufe0f3\ufe0f800000003", "\ufeff+\u200b8613800000003", "138\u31640000\u034f0003", "138\u280000000003",
	} {
		mobile, err := domain.ParseMobile(input, "CN")
		assert.NoError(t, err, "%q", input)
		assert.Equal(t, "+8613800000003", mobile, "%q", input)
	}
}

func TestParseMobile_UsesRegionOnlyWithoutCountryCode(t *testing.T) {
	for input, region := range map[string]string{"(201) 555-0123": "US", "+1 201 555 0123": "CN"} {
		mobile, _ := domain.ParseMobile(input, region)
		assert.Equal(t, "+12015550123", mobile)
	}
}

func TestParseMobile_RejectsInvalidNumber(t *testing.T) {
	for _, input := range []string{"", "1380000000", "138000000033", "1380000OOO3", "13800000003 ext 1", "+999 13800000003"} {
		_, err := domain.ParseMobile(input, "CN")
		assert.Equal(t, domain.CodeInvalidRequest, domain.GetErrorCode(err), "%q", input)
	}
}

func TestGetOwnerID_ReturnsPlatformIDOnlyForAdmin(t *testing.T) {
	assert.Zero(t, domain.Actor{ID: "7", Role: domain.RoleAdmin}.GetOwnerID())
	assert.Equal(t, domain.ID(7), domain.Actor{ID: "7", Role: domain.RoleMerchant}.GetOwnerID())
	for _, role := range []domain.Role{domain.RoleMerchant, domain.RoleBuyer, ""} {
		for _, id := range []string{"", "0", "-1", "shop:7", domain.AdminKeyActor.ID} {
			actor := domain.Actor{ID: id, Role: role}
			assert.NotZero(t, actor.GetOwnerID(), "%+v", actor)
			assert.False(t, actor.CanManage(0), "%+v", actor)
		}
	}
}
